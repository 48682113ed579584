; library: map flatMap foreach filter filterNot withFilter fold foldLeft foldRight reduce collect collectFirst find
; library: exists forall contains get getOrElse orElse isEmpty nonEmpty isDefined mkString toString toList toSeq toMap
; library: toArray toSet toVector toOption apply unapply copy equals hashCode compare compareTo append take drop zip
; library: zipWithIndex groupBy sortBy startsWith endsWith indexOf charAt split replace update put add remove println
; library: close write read run next hasNext andThen recover recoverWith onComplete getMessage getName getBytes

(package_clause name: (_) @name !body) @module @rest
[(package_clause name: (_) @name body: (_)) (package_object name: (_) @name)] @module
(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @class @static
(trait_definition name: (_) @name) @interface
(enum_definition name: (_) @name) @enum
(type_definition name: (_) @name type: (_)? @type) @alias
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)
[(type_parameters (identifier) @local) (covariant_type_parameter (identifier) @local) (contravariant_type_parameter (identifier) @local)]
(instance_expression "new" @name (template_body)) @class @hidden
(instance_expression [(type_identifier) (generic_type) (stable_type_identifier)] @base (template_body))

[(function_definition name: (_) @name return_type: (_)? @type) (function_declaration name: (_) @name return_type: (_)? @type)] @function
(val_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @variable
(var_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @variable
[(val_declaration name: (_) @name type: (_) @type) (class_parameter name: (_) @name type: (_) @type)] @variable
[(simple_enum_case name: (_) @name) (full_enum_case name: (_) @name)] @variable
(_ (modifiers (access_modifier) @_level) (#eq? @_level "private")) @private
(_ (modifiers "override")) @override

(parameter name: (_) @name type: (_) @type) @parameter
(parameter default_value: (_)) @optional
(parameter (repeated_parameter_type)) @variadic
; Only the first list of parameters meets the first list of arguments.
((parameters) . (parameters (parameter) @hidden))
(parameters ["implicit" "using"] (parameter) @hidden)
[(block) (indented_block) (lambda_expression) (case_clause) (for_expression)] @scope
(lambda_expression parameters: (identifier) @local)
[(binding name: (_) @local type: (_)? @type) (typed_pattern pattern: (identifier) @local type: (_) @type)]
[(case_clause pattern: (identifier) @local) (case_class_pattern (identifier) @local)]
[(tuple_pattern (identifier) @local) (enumerator . (identifier) @local)]

(import_declaration . (identifier) @path (identifier) @path .) @import
(import_declaration . (identifier) @path (identifier)? @path . (namespace_wildcard)) @open
(import_declaration . (identifier) @path (identifier)? @path . (namespace_selectors [(identifier) @item (_ name: (_) @item alias: (_) @name)] @import))

(call_expression function: [(identifier) @name (generic_function function: (identifier) @name)] arguments: (_) @arguments) @call
(call_expression function: (field_expression value: (_) @receiver field: (_) @name) arguments: (_) @arguments) @call
(call_expression function: (generic_function function: (field_expression value: (_) @receiver field: (_) @name)) arguments: (_) @arguments) @call
(call_expression arguments: [(block) (case_block) (colon_argument)] @trailing)
(infix_expression left: (_) @receiver operator: (identifier) @name) @call
(instance_expression [(type_identifier) (generic_type) (stable_type_identifier)] @name) @new
(field_expression value: (_) @receiver field: (_) @name) @member
(parenthesized_expression (_) @value) @same
[(string) (interpolated_string_expression)] @string
