(function_definition name: (_) @name docstring: (_)? @docstring) @function
(macro_definition name: (_) @name docstring: (_)? @docstring) @macro
(special_form ["defvar" "defconst"] . (symbol) @name) @variable
(list . (symbol) @_form . (symbol) @name (#any-of? @_form "defcustom" "defvar-local" "defface")) @variable
(list . (symbol) @_form . (symbol) @name . (list)? @skip (#any-of? @_form "cl-defun" "cl-defgeneric" "define-minor-mode" "ert-deftest")) @function
(list . (symbol) @_form . (quote (symbol) @file) (#eq? @_form "require")) @include
(special_form ["let" "let*" "lambda"] . (list (list)? @skip) @skip)
(_ parameters: (list) @skip)
(quote "'") @opaque
(list . (symbol) @name) @call
