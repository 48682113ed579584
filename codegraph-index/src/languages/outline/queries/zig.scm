; library: init deinit append appendSlice alloc create destroy free dupe get put remove contains next pop insert print
; library: write writeAll writeByte read readAll close lock unlock format reset clone toOwnedSlice getOrPut iterator
; library: appendAssumeCapacity ensureTotalCapacity ensureUnusedCapacity clearRetainingCapacity allocator count

(variable_declaration . (identifier) @name [(struct_declaration) (union_declaration) (opaque_declaration)]) @struct
(variable_declaration . (identifier) @name [(enum_declaration) (error_set_declaration)]) @enum
(return_expression (struct_declaration "struct" @name) @struct @hidden)
(function_declaration name: (_) @name type: (_) @type) @function
(test_declaration . [(string) (identifier)] @name (block) @body) @function @hidden @test
(variable_declaration ["const" "var"] . (identifier) @name type: (_)? @type "=" . (_) @value) @variable
(container_field name: (_) @name type: (_)? @type) @variable @qualified

(parameter name: (_) @name type: (_) @type) @parameter
[(block) (if_statement) (for_statement) (while_statement) (switch_case)] @scope
(payload (identifier) @local)

(builtin_function (builtin_identifier) @_function (arguments (string) @file) (#eq? @_function "@import")) @load
(builtin_function (builtin_identifier) @_function (#eq? @_function "@This")) @self

(call_expression function: (identifier) @name) @call
(call_expression function: (field_expression object: (_) @receiver member: (_) @name)) @call
(field_expression object: (_) @receiver member: (_) @name) @member
[(try_expression (_) @value) (catch_expression . (_) @value) (null_coercion_expression (_) @value) (unary_expression (_) @value)] @same
; The grammar reads the start of `!list.isEmpty()` as a type.
(error_union_type . (_) @value .) @same
(struct_initializer . (_) @type) @cast
