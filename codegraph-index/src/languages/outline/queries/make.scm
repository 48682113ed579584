; A target with a dot, slash or variable in it is a file, and no name.
(rule (targets . (word) @name .) (#match? @name "^[A-Za-z][A-Za-z0-9_-]*$")) @function
(define_directive name: (_) @name) @macro
(include_directive (list (word) @file @include))
(rule (targets . (word) @_target) normal: (prerequisites (word) @reference) (#not-match? @_target "^[.]"))
