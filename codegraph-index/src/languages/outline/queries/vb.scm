; library: ToString Equals GetHashCode Add Remove Clear Contains Dispose Close Write WriteLine

(namespace_block name: (_) @name) @module
[(class_block name: (_) @name) (module_block name: (_) @name)] @class
(interface_block name: (_) @name) @interface
(structure_block name: (_) @name) @struct
(enum_block name: (_) @name) @enum
(method_declaration name: (_) @name return_type: (_)? @type) @function
(property_declaration name: (_) @name) @property
(parameter name: (_) @name (as_clause type: (_) @type)?) @parameter
(dim_statement name: (_) @local (as_clause type: (_) @type)?)
(imports_statement namespace: (_) @path) @open
(invocation target: [(identifier) @name (member_access object: (_) @receiver member: (_) @name)]) @call
