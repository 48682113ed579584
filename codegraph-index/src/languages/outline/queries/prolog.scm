(clause_term . [(functional_notation function: (_) @name (arg_list) @parameters) (atom) @name]) @function
(clause_term (operator_notation . [(functional_notation function: (_) @name (arg_list) @parameters) @opaque (atom) @name])) @function
(arg_list_separator) @skip
; What stands in an argument is data.
(arg_list) @opaque
(functional_notation function: (_) @name (arg_list) @arguments) @call
