; library: new isa can print close open read write get set

(package_statement name: (_) @name) @class @rest
(subroutine_declaration_statement name: (_) @name) @function
(use_statement module: (_) @_pragma (_ content: (_) @base) (#any-of? @_pragma "parent" "base"))
(use_statement module: (_) @path (#match? @path "^[A-Z]")) @open
[(function_call_expression function: (function) @name) (ambiguous_function_call_expression function: (function) @name)] @call
(method_call_expression invocant: (_) @receiver method: (method) @name) @call
