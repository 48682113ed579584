(module_declaration name: (_) @name) @module @rest
(type_alias_declaration name: (_) @name) @alias
(type_declaration name: (_) @name) @enum
(union_variant name: (_) @name) @variable
(file [(type_annotation name: (_) @name) (value_declaration (function_declaration_left . (lower_case_identifier) @name))] @function)
[(lower_pattern) @local (let_in_expr (value_declaration (function_declaration_left . (lower_case_identifier) @local)))]
[(anonymous_function_expr) (case_of_branch) (let_in_expr)] @scope
(import_clause moduleName: (_) @path (as_clause name: (_) @name)) @import
(import_clause moduleName: (_) @path) @load
(import_clause moduleName: (_) @path (exposing_list (exposed_value) @item @import))
(import_clause moduleName: (_) @path (exposing_list (double_dot) @open))
(function_call_expr target: (value_expr (value_qid) @name)) @call
((operator) @_pipe . (value_expr (value_qid) @name) @call (#eq? @_pipe "|>"))
((value_expr (value_qid) @name) @call . (operator) @_pipe (#eq? @_pipe "<|"))
