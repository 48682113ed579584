(struct (type_identifier) @name) @struct
(interface (type_identifier) @name) @interface
(enum (enum_identifier) @name) @enum
[(field (field_identifier) @name) (enum_field (enum_member) @name)] @variable
(method (method_identifier) @name) @function
(import_using (type_identifier) @name (import_path) @file) @import
(custom_type) @reference
