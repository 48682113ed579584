(module (package) . (ref) @name) @module @rest
(rule (rule_head . (var) @name)) @function
(expr_call func_name: (_) @name) @call
