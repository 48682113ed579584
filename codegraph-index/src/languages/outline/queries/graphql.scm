[(object_type_definition (description)? @docstring (name) @name) (input_object_type_definition (description)? @docstring (name) @name)] @class
(interface_type_definition (description)? @docstring (name) @name) @interface
(enum_type_definition (description)? @docstring (name) @name) @enum
[(union_type_definition (name) @name) (scalar_type_definition (name) @name)] @alias
(input_fields_definition (input_value_definition (name) @name) @variable)
(field_definition (name) @name) @variable
[(operation_definition (name) @name (selection_set) @body) (fragment_definition (fragment_name) @name (selection_set) @body)] @function
(implements_interfaces (named_type) @base)
[(type (named_type) @reference) (non_null_type (named_type) @reference) (union_member_types (named_type) @reference)]
(fragment_spread (fragment_name) @name) @call
