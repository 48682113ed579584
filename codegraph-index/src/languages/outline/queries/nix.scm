(binding attrpath: (attrpath . (identifier) @name .) expression: (function_expression) @value) @function
(let_expression (binding_set (binding attrpath: (attrpath . (identifier) @name .) expression: (_) @value) @variable))
[(formal name: (_) @local) (function_expression universal: (_) @local) (inherited_attrs (identifier) @local)]
(function_expression) @scope
(apply_expression function: (variable_expression) @_function argument: (path_expression) @file (#any-of? @_function "import" "callPackage")) @load
(apply_expression function: [(variable_expression) (select_expression)] @name) @call
