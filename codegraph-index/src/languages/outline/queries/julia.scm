; library: length size push! show print println convert getindex setindex! iterate similar copy hash eltype map sum

(module_definition name: (_) @name) @module
(struct_definition (type_head [(identifier) @name (_ . (identifier) @name) (_ . (_ . (identifier) @name))])) @struct
(abstract_definition (type_head [(identifier) @name (_ . (identifier) @name)])) @interface
(type_head (binary_expression (identifier) @base .))
(function_definition (signature [(call_expression . (_) @name) (_ . (call_expression . (_) @name))]) (block)? @body) @function
(assignment . [(call_expression . (_) @name) (where_expression . (call_expression . (_) @name))]) @function
(macro_definition (signature (call_expression . (_) @name))) @macro @hidden
(const_statement (assignment . (identifier) @name)) @variable
((string_literal) @doc . [(function_definition) (struct_definition)])
(signature (call_expression (argument_list [(identifier) @local (_ . (identifier) @local)])))
(assignment . (call_expression (argument_list [(identifier) @local (_ . (identifier) @local)])))
(function_definition (block (assignment . (identifier) @local)))
(call_expression . (identifier) @_function (argument_list . (string_literal) @file) (#eq? @_function "include")) @include
(using_statement (identifier) @path @open)
(call_expression . [(identifier) (field_expression)] @name) @call
