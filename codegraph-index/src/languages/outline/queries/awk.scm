(func_def name: (_) @name (block) @body) @function
(func_call name: (_) @name) @call
