; library: transfer send call delegatecall push pop encode decode require assert revert

[(contract_declaration name: (_) @name) (library_declaration name: (_) @name)] @class
(interface_declaration name: (_) @name) @interface
(struct_declaration name: (_) @name) @struct
(enum_declaration name: (_) @name) @enum
(inheritance_specifier ancestor: (_) @base)
(constructor_definition "constructor" @name) @constructor
[(function_definition name: (_) @name) (modifier_definition name: (_) @name) (event_definition name: (_) @name) (error_declaration name: (_) @name)] @function
[(state_variable_declaration type: (_) @type name: (_) @name) (struct_member type: (_) @type name: (_) @name)] @variable
[(parameter type: (_) @type name: (_)? @name) (event_parameter type: (_) @type name: (_)? @name) (error_parameter type: (_) @type name: (_)? @name)] @parameter
(return_type_definition (parameter) @hidden)
(variable_declaration type: (_) @type name: (_) @name) @local

(import_directive . source: (_) @file) @include
(import_directive import_name: (_) @item @import source: (_) @file)
(import_directive import_name: (_) @item @import . alias: (_) @name source: (_) @file)

(call_expression function: (expression (identifier) @name) @skip) @call @arguments
(call_expression function: (expression (member_expression object: (_) @receiver property: (_) @name)) @skip) @call @arguments
(emit_statement name: (expression (identifier) @name) @skip) @call @arguments
(modifier_invocation . (identifier) @name @skip) @call @arguments
(expression (_) @value) @same
