; library: init new alloc copy count length description hash isEqual: addObject: removeObject: objectForKey:
; library: setObject:forKey: removeObjectForKey: valueForKey: setValue:forKey: objectAtIndex: containsObject:
; library: removeAllObjects cancel resume start stop lock unlock close open setDelegate: initWithFrame: initWithCoder:
; library: initWithData: initWithString: initWithURL: copyWithZone: encodeWithCoder: setNeedsDisplay sharedInstance

[(class_interface . (identifier) @name "(") (class_implementation "@implementation" . (identifier) @name)] @extension
(class_interface "@interface" . (identifier) @name) @class
(protocol_declaration "@protocol" . (identifier) @name) @interface
(class_interface superclass: (_) @base)
[(parameterized_arguments (type_name) @base) (protocol_reference_list (identifier) @base)]
(struct_specifier name: (_) @name body: (_)) @struct
(enum_specifier name: (_) @name body: (_)) @enum

[(method_definition . (method_type) @type) (method_declaration . (method_type) @type)] @function
(method_definition (identifier) @selector (compound_statement) @body) @function
(method_declaration (identifier) @selector) @function
(class_interface (method_declaration) @prototype)
[(method_definition "+") (method_declaration "+")] @static
(function_definition type: (_) @type declarator: [(function_declarator declarator: (identifier) @name) (pointer_declarator (function_declarator declarator: (identifier) @name))]) @function
(function_definition (storage_class_specifier "static")) @private
(struct_declaration (type_identifier)? @type (struct_declarator [(identifier) @name (pointer_declarator (identifier) @name)])) @variable
(preproc_function_def name: (_) @name) @macro

(method_parameter (method_type) @type . (identifier) @local)
(parameter_declaration type: (_) @type declarator: [(identifier) @local (pointer_declarator (identifier) @local)])
(compound_statement (declaration type: (_) @type declarator: [(identifier) @local (_ declarator: (identifier) @local) (_ declarator: (_ declarator: (identifier) @local))]))
[(compound_statement) (block_literal)] @scope

(preproc_include path: (_) @file) @load

(message_expression receiver: (_) @receiver method: (_) @selector) @call
(call_expression function: (identifier) @name) @call
(field_expression argument: (_) @receiver field: (_) @name) @member
(parenthesized_expression (_) @value) @same
(cast_expression type: (_) @type) @cast
