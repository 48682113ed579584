(struct_specifier name: (_) @name body: (_)) @struct
(function_definition declarator: (function_declarator declarator: (identifier) @name)) @function
(translation_unit (declaration declarator: (identifier) @name) @variable)
(function_definition (function_declarator (parameter_list (parameter_declaration type: (_) @type declarator: (_) @name) @parameter)))
(preproc_include path: (_) @file) @include
(call_expression function: (identifier) @name arguments: (_) @arguments) @call
