(type_definition (type_name name: (_) @name)) @enum
(type_alias (type_name name: (_) @name)) @alias
(constant name: (_) @name) @variable
(function name: (_) @name) @function
(function_parameter name: (identifier) @name type: (_)? @type) @parameter
[(let pattern: (identifier) @name) (use_assignment (identifier) @name)] @local
[(block) (anonymous_function)] @scope
(import module: (_) @file alias: (identifier)? @name) @import
(import module: (_) @file (unqualified_imports (unqualified_import name: (_) @item alias: (_)? @name) @import))
(function_call function: [(identifier) (field_access)] @name) @call
(binary_expression operator: "|>" right: [(identifier) (field_access)] @name @call)
