(package (full_ident) @name) @module @rest
(message (message_name) @name) @struct
(enum (enum_name) @name) @enum
(service (service_name) @name) @interface
(rpc (rpc_name) @name) @function
[(field (identifier) @name) (oneof_field (identifier) @name) (map_field (identifier) @name) (enum_field . (identifier) @name)] @variable
(import path: (_) @file) @load
(message_or_enum_type) @reference
