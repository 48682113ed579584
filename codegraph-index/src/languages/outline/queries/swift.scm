; library: append insert remove removeAll removeFirst removeLast removeValue updateValue contains map flatMap compactMap
; library: mapValues filter reduce forEach sorted sort first last min max joined split prefix suffix dropFirst dropLast
; library: hasPrefix hasSuffix firstIndex index encode decode hash resume cancel suspend async sync lock unlock wait
; library: write read data string print abs zip assert precondition fatalError addSubview addObserver removeObserver
; library: setValue value get set next makeIterator merge merging union close open start stop run send init isEqual

(class_declaration declaration_kind: "extension" name: (_) @name) @extension
(class_declaration declaration_kind: "struct" name: (_) @name) @struct
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration name: (type_identifier) @name) @class
(protocol_declaration name: (_) @name) @interface
(typealias_declaration (type_identifier) @name (_) @type .) @alias
(inheritance_specifier (_) @base)
[(type_parameter . (type_identifier) @local) (associatedtype_declaration (type_identifier) @local)]

(init_declaration "init" @name) @constructor
(deinit_declaration "deinit" @name) @function
(subscript_declaration "subscript" @name (computed_property) @body) @function
[(function_declaration "func" . _ @name) (protocol_function_declaration "func" . _ @name)] @function
(_ "func" "->" . (_) @type) @function
(property_declaration (pattern (simple_identifier) @name) (computed_property) @body) @property
(property_declaration (pattern . (simple_identifier) @name .) value: (_)? @value) @variable
(property_declaration (pattern . (simple_identifier) @name .) . (type_annotation (_) @type)) @variable
(protocol_property_declaration (pattern (simple_identifier) @name) (type_annotation (_) @type)) @variable
(enum_entry ["case" ","] . (simple_identifier) @name) @variable @static
(_ (modifiers (visibility_modifier) @_level) (#any-of? @_level "private" "fileprivate")) @private
(_ (modifiers (property_modifier ["static" "class"]))) @static
(_ (modifiers (member_modifier "override"))) @override

(parameter . (simple_identifier) @label (_) @type .) @parameter
(parameter name: (simple_identifier) @name) @parameter
((parameter) @optional . "=")
(parameter "...") @variadic
[(statements) (lambda_literal) (if_statement) (for_statement) (while_statement) (switch_entry) (catch_block)] @scope
(lambda_parameter name: (simple_identifier) @name) @local
(lambda_parameter ":" (_) @type .) @local
(_ (value_binding_pattern) . (simple_identifier) @local . "=" . (_) @value)
(pattern (pattern (simple_identifier) @local))
[(for_statement (pattern (simple_identifier) @local)) (switch_pattern (pattern bound_identifier: (_) @local))]

(call_expression . (simple_identifier) @name (call_suffix) @arguments) @call
(call_expression . (navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @name)) (call_suffix) @arguments) @call
(call_expression . (prefix_expression "." @receiver (simple_identifier) @name) (call_suffix) @arguments) @call
; The grammar hangs the arguments of `!ready()` and `1 + size()` on the whole operation.
(call_expression . (prefix_expression [(bang) "-"] (simple_identifier) @name) (call_suffix) @arguments) @call
(call_expression . (_ rhs: (simple_identifier) @name) (call_suffix) @arguments) @call
(constructor_expression (user_type) @name (constructor_suffix) @arguments) @new
(call_expression (call_suffix (value_arguments "["))) @skip
(value_arguments) @flat
(value_argument name: (_)? @label value: (_) @value) @argument
[(call_suffix (lambda_literal) @trailing) (constructor_suffix (lambda_literal) @trailing) (call_suffix (simple_identifier) @skip)]
(navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @name)) @member
[(try_expression expr: (_) @value) (await_expression expr: (_) @value) (tuple_expression . (_) @value .)] @same
[(postfix_expression . (_) @value (bang)) (prefix_expression (bang) (_) @value)] @same
(as_expression (_) @type .) @cast
[(line_string_literal) (multi_line_string_literal)] @string
[(array_literal) (dictionary_literal)] @literal
