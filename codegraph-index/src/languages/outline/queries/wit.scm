[(interface_item name: (_) @name) (world_item name: (_) @name)] @module
(record_item name: (_) @name) @struct
[(enum_items name: (_) @name) (variant_items name: (_) @name) (flags_items name: (_) @name)] @enum
(type_item alias: (_) @name) @alias
(resource_item name: (_) @name) @class
(func_item name: (_) @name) @function
(record_field name: (_) @name) @variable
(ty (id) @reference)
