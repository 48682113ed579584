; library: add addAll remove removeWhere removeAt removeLast clear contains containsKey putIfAbsent map where forEach
; library: firstWhere any every fold toList toSet toString join split startsWith endsWith indexOf substring replaceAll
; library: then catchError whenComplete listen cancel close complete completeError addError write writeln call compareTo
; library: dispose addListener removeListener setState copyWith toJson noSuchMethod encode decode print insert sort

[(class_declaration name: (_) @name) (mixin_declaration name: (_) @name)] @class
(enum_declaration name: (_) @name) @enum
(extension_declaration class: (_) @name) @extension
(type_alias . (type_identifier) @name) @alias
[(superclass (type) @base) (mixins (type) @base) (interfaces (type) @base)]
(type_parameter . (type_identifier) @local)

(member_declaration (declaration [(constructor_signature (identifier) @name . (formal_parameter_list)) (constant_constructor_signature (identifier) @name . (formal_parameter_list)) (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))])) @constructor
(method_declaration (method_signature [(constructor_signature (identifier) @name . (formal_parameter_list)) (factory_constructor_signature (identifier) @name . (formal_parameter_list))])) @constructor
(method_declaration (method_signature (getter_signature return_type: (_)? @type name: (_) @name))) @property
(declaration (getter_signature return_type: (_)? @type name: (_) @name)) @property
(method_declaration (method_signature [(function_signature return_type: (_)? @type name: (_) @name) (setter_signature name: (_) @name)])) @function
(_ (function_signature return_type: (_)? @type name: (_) @name) (function_body) @body) @function
(declaration (function_signature return_type: (_)? @type name: (_) @name)) @function
(_ (type)? @type (initialized_identifier_list (initialized_identifier name: (_) @name value: (_)? @value))) @variable
(_ (type)? @type (static_final_declaration_list (static_final_declaration name: (_) @name value: (_)? @value))) @variable
(enum_entry name: (_) @name) @variable
(method_declaration (annotation name: (_) @_mark) (#eq? @_mark "override")) @override

(formal_parameter (type)? @type name: (_) @name) @parameter
(formal_parameter (_ name: (identifier) @label)) @parameter @unbound
(optional_formal_parameters (formal_parameter) @optional)
[(block) (function_expression) (for_statement)] @scope
(initialized_variable_declaration (type)? @type name: (_) @name value: (_)? @value) @local
(for_statement (type)? @type name: (_) @local)
(catch_clause (identifier) @local)

(import_specification uri: (_) @file alias: (_) @name) @import
(import_specification uri: (_) @file !alias) @open
[(library_export uri: (_) @file) (part_directive uri: (_) @file)] @include
(part_of_directive (uri) @file) @include @flat

(call_expression function: (identifier) @name arguments: (_) @arguments) @call
(call_expression function: (_ object: _ @receiver property: (_) @name) arguments: (_) @arguments) @call
[(const_object_expression type: (_) @name) (new_expression type: (_) @name)] @new
(_ object: _ @receiver property: (_) @name) @member
[(await_expression (_) @value) (parenthesized_expression . (_) @value .)] @same
(string_literal) @string
[(list_literal) (set_or_map_literal)] @literal
