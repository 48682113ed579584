(module_binding name: (_) @name definition: (block)) @module
(type_binding name: (_) @name) @alias @hidden
(let_binding pattern: (value_identifier) @name body: (function) @value) @function
(let_binding pattern: (value_identifier) @name) @variable
(external_declaration (value_identifier) @name) @function
[(parameter . (value_identifier) @local) (function parameter: (value_identifier) @local) (labeled_parameter . (value_identifier) @local)]
[(function) (switch_match)] @scope
(open_statement (_) @path) @open
(call_expression function: [(value_identifier) (value_identifier_path)] @name) @call
(pipe_expression [(value_identifier) (value_identifier_path)] @name @call .)
