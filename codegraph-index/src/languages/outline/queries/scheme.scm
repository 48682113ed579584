; library: list length append map for-each filter car cdr cons display apply error assoc member reverse vector

(list . (symbol) @_form . (list . (symbol) @name) (#any-of? @_form "define" "define*" "define-public")) @function
(list . (symbol) @_form . (symbol) @name . (list . (symbol) @_value) @value (#eq? @_form "define") (#eq? @_value "lambda")) @function
(list . (symbol) @_form . (symbol) @name (#eq? @_form "define-syntax")) @macro @opaque
(list . (symbol) @_form . (symbol) @name (#eq? @_form "define")) @variable
(list . (symbol) @_form . (list . (symbol) (symbol) @local) (#any-of? @_form "define" "define*" "define-public"))
(list . (symbol) @_form . (list (symbol) @local) @skip (#eq? @_form "lambda")) @scope
(list . (symbol) @_form . (list (list . (symbol) @local) @skip) (#any-of? @_form "let" "let*" "letrec")) @scope
(list . (symbol) @_form . (symbol) @local . (list (list)? @skip) (#eq? @_form "let")) @scope
(list . (symbol) @_form . (string) @file (#any-of? @_form "load" "include")) @include
(list . (symbol) @name) @call
(quote) @opaque
