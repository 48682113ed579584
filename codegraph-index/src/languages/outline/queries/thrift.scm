[(struct_definition type: (_) @name) (union_definition (identifier) @name) (exception_definition (identifier) @name)] @struct
(enum_definition type: (_) @name) @enum
(service_definition . (identifier) @name) @interface
(typedef_definition (typedef_identifier) @name) @alias
[(const_definition (identifier) @name) (field (identifier) @name)] @variable
(function_definition (identifier) @name) @function
(include_statement (string) @file) @import
(type (identifier)) @reference
