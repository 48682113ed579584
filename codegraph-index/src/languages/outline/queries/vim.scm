(function_definition (function_declaration name: [(identifier) (scoped_identifier)] @name)) @function
(function_definition (function_declaration name: (scoped_identifier))) @private
(script_file (let_statement . (scoped_identifier) @name) @variable)
(call_expression function: [(identifier) (scoped_identifier)] @name) @call
