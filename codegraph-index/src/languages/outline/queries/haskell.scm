(header module: (_) @name) @module @rest
[(data_type name: (_) @name) (newtype name: (_) @name)] @struct
(type_synonym name: (_) @name) @alias
(class name: (_) @name) @interface
(instance name: (_) @name) @class @hidden
(declarations (signature name: (variable) @name) @function)
(class_declarations (signature name: (variable) @name) @function)
[(function name: (variable) @name) (bind name: (variable) @name)] @function
(local_binds (bind name: (variable) @local) @skip)
[(patterns (variable) @local) (patterns (_ (variable) @local)) (patterns (_ (_ (variable) @local))) (bind pattern: (variable) @local)]
[(lambda) (alternative)] @scope
(signature type: (_) @opaque)
(import module: (_) @path alias: (_) @name) @import
(import module: (_) @path names: (import_list (import_name (variable) @item) @import))
((import module: (_) @path !names) @open (#not-match? @open "qualified"))
(apply function: [(variable) (qualified id: (variable))] @name) @call
(infix left_operand: [(variable) (qualified id: (variable))] @name @call operator: (operator) @_operator (#any-of? @_operator "$" "<$>"))
