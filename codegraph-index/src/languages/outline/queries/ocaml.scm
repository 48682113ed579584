(module_binding (module_name) @name body: (module_path) @path) @import
(module_binding (module_name) @name body: [(structure) (functor)]) @module
(type_binding name: (type_constructor) @name) @alias @hidden
(let_binding pattern: (value_name) @name (parameter)) @function
(let_binding pattern: (value_name) @name body: [(fun_expression) (function_expression)] @value) @function
(let_binding pattern: (value_name) @name) @variable
(external (value_name) @name) @function
(value_pattern) @local
[(fun_expression) (match_case) (let_expression)] @scope
[(open_module (module_path) @path) (include_module (module_path) @path)] @open
(application_expression function: (value_path) @name) @call
(infix_expression operator: (_) @_pipe right: (value_path) @name @call (#eq? @_pipe "|>"))
