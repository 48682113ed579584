; library: getMessage getCode getFile getLine getPrevious getTrace getTraceAsString getName getValue setValue getType
; library: getIterator offsetGet offsetSet offsetExists offsetUnset jsonSerialize __toString __invoke __construct
; library: getTimestamp setTimestamp getTimezone setTimezone getPathname getFilename getPath getRealPath getSize
; library: getMethod getMethods getProperty getProperties getParameters getAttributes getAttribute setAttribute
; library: getFileName getShortName newInstance isFile isDir isPublic isStatic fetchAll bindValue beginTransaction
; library: willReturn shouldReceive andReturn getMock format count current next key rewind valid

(namespace_definition name: (_) @name !body) @module @rest
(namespace_definition name: (_) @name body: (_)) @module
[(class_declaration name: (_) @name) (trait_declaration name: (_) @name)] @class
(anonymous_class "class" @name) @class @hidden
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
[(base_clause (_) @base) (class_interface_clause (_) @base) (use_declaration [(name) (qualified_name)] @base)]

(method_declaration name: (_) @name (#eq? @name "__construct")) @constructor
(method_declaration name: (_) @name return_type: (_)? @type) @function
(function_definition name: (_) @name return_type: (_)? @type) @function
(property_declaration type: (_)? @type (property_element name: (variable_name (name) @name))) @variable
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name)) @field
(const_declaration (const_element . (name) @name)) @variable
(enum_case name: (_) @name) @variable
(_ (visibility_modifier "private")) @private
(_ (static_modifier)) @static

(formal_parameters (_ type: (_)? @type name: (_) @name) @parameter)
(formal_parameters (_ default_value: (_)) @optional)
(variadic_parameter) @variadic
[(anonymous_function) (arrow_function)] @scope
(assignment_expression left: (variable_name) @name right: (_) @value) @local
(catch_clause type: (_) @type name: (_) @local)
(foreach_statement "as" . (variable_name) @local)
[(pair (variable_name) @local) (list_literal (variable_name) @local)]

(namespace_use_declaration (namespace_use_clause . (_) @path alias: (_)? @name) @import)
(namespace_use_declaration (namespace_name) @path (namespace_use_group (namespace_use_clause . (_) @item alias: (_)? @name) @import))
[(require_expression (_) @file) (require_once_expression (_) @file) (include_expression (_) @file) (include_once_expression (_) @file)] @load

(function_call_expression function: [(name) (qualified_name)] @name arguments: (_) @arguments) @call
(member_call_expression object: (_) @receiver name: (name) @name arguments: (_) @arguments) @call
(nullsafe_member_call_expression object: (_) @receiver name: (name) @name arguments: (_) @arguments) @call
(scoped_call_expression scope: (_) @receiver name: (name) @name arguments: (_) @arguments) @call
(object_creation_expression [(name) (qualified_name)] @name (arguments)? @arguments) @new
(member_access_expression object: (_) @receiver name: (name) @name) @member
(scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @name)) @member
[(parenthesized_expression (_) @value) (clone_expression (_) @value)] @same
[(argument (variadic_unpacking)) (variadic_placeholder)] @spread
