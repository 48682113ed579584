(module (module_statement (name) @name)) @module
(program (program_statement (name) @name)) @function
[(function (function_statement name: (_) @name)) (subroutine (subroutine_statement name: (_) @name))] @function
(interface [(function) (subroutine)] @prototype)
(derived_type_definition (derived_type_statement (type_name) @name)) @struct
(variable_declaration declarator: (sized_declarator . (identifier) @local))
(variable_declaration (type_qualifier (argument_list)) declarator: (identifier) @local)
(parameters (identifier) @local)
(use_statement (module_name) @path) @open
[(call_expression . (identifier) @name) (subroutine_call subroutine: (identifier) @name)] @call
