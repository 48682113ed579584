; library: rgb rgba hsl hsla var calc url min max if map-get map-merge type-of

(mixin_statement name: (_) @name (block) @body) @macro
(function_statement name: (_) @name (block) @body) @function
[(use_statement . (string_value) @file) (import_statement (string_value) @file) (forward_statement . (string_value) @file)] @include
[(include_statement . (identifier) @name) (call_expression (function_name) @name)] @call
