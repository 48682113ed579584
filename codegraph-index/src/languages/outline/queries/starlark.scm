; Starlark is read with Python's grammar, of which it is a subset.
(function_definition name: (_) @name) @function
(function_definition body: (block . (expression_statement (string) @docstring)))
(module (expression_statement (assignment left: (identifier) @name) @variable))
(parameters [(identifier) @parameter (default_parameter name: (_) @parameter)])
(block (expression_statement (assignment left: (identifier) @name) @local))
(call function: (identifier) @_function
  (argument_list . (string) @file [(string) @item (keyword_argument name: (_) @name value: (string) @item)] @import)
  (#eq? @_function "load"))
(call function: [(identifier) (attribute)] @name) @call
