; library: assert error ipairs pairs next pcall xpcall print rawget rawset select setmetatable getmetatable tonumber
; library: tostring type unpack require load string table math io os debug coroutine package vim ngx
; library: format find match gmatch gsub sub len lower upper rep byte read write close lines seek flush

(function_declaration name: (_) @name) @function
(function_declaration "local") @private
(assignment_statement (variable_list . (_) @name) (expression_list . (function_definition) @value)) @function
(field name: (identifier) @name value: (function_definition) @value) @function
(variable_declaration (assignment_statement) @private)
(variable_declaration (assignment_statement (variable_list . (identifier) @name) (expression_list . (_) @value)) @variable)
(chunk (assignment_statement (variable_list . (identifier) @name) (expression_list . (_) @value)) @variable)
(chunk (return_statement (expression_list . (_) @export .)))
; `M.f = f` and `{ f = f }` only pass on what is defined elsewhere.
(chunk (assignment_statement (variable_list . (dot_index_expression) @name) (expression_list . [(identifier) (dot_index_expression)] @value)) @variable @prototype)
(field name: (identifier) @name value: (identifier) @value) @variable @prototype
; A table that is passed to a function has no name to find its members by.
(arguments (table_constructor (field) @hidden))

(parameters (identifier) @parameter)
[(block) (function_definition) (for_statement)] @scope
(variable_declaration (assignment_statement (variable_list (identifier) (identifier) @local)))
[(for_generic_clause (variable_list (identifier) @local)) (for_numeric_clause name: (_) @local)]

(function_call name: (identifier) @_function (arguments . (string) @file) (#eq? @_function "require")) @load
(function_call name: (identifier) @name) @call
(function_call name: (_ table: (_) @receiver [field: (identifier) method: (identifier)] @name)) @call
(dot_index_expression table: (_) @receiver field: (_) @name) @member
(parenthesized_expression (_) @value) @same
(string) @string
