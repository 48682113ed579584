(config_file (body (block . (identifier) @_kind (string_lit (template_literal) @selector) (#any-of? @_kind "resource" "data" "module")) @struct))
(config_file (body (block . (identifier) @_kind (string_lit (template_literal) @name) (#any-of? @_kind "variable" "output")) @variable))
(block . (identifier) @_kind (body (attribute . (identifier) @name) @variable) (#eq? @_kind "locals"))
