[(package_body name: (_) @name) (package_declaration name: (_) @name)] @module
(full_type_declaration . (identifier) @name) @struct
(subprogram_body (_ name: (_) @name)) @function
(expression_function_declaration (function_specification name: (_) @name)) @function
[(parameter_specification . (identifier) @local) (subprogram_body (_ (object_declaration name: (_) @local)))]
(with_clause [(identifier) (selected_component)] @path @load)
(use_clause [(identifier) (selected_component)] @path @open)
[(function_call name: (_) @name) (procedure_call_statement name: (_) @name)] @call
