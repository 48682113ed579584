(package_declaration (identifier) @name) @module @rest
[(struct_declaration (identifier) @name . "::") (union_declaration (identifier) @name . "::")] @struct
(enum_declaration (identifier) @name . "::") @enum
(procedure_declaration (identifier) @name (procedure (block)? @body)) @function
(source_file (const_declaration . (identifier) @name) @variable)
(parameter . (identifier) @name (type)? @type) @parameter
(member_expression . (_) @receiver (call_expression function: (identifier) @name) @call)
(call_expression function: (identifier) @name) @call
