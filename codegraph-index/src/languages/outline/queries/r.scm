; library: c list length print paste format summary plot mean max min sum names stop warning is.null lapply

(binary_operator lhs: (identifier) @name operator: ["<-" "=" "<<-"] rhs: (function_definition) @value) @function
(program (binary_operator lhs: (identifier) @name operator: ["<-" "="]) @variable)
(parameter name: (identifier) @parameter)
(function_definition) @scope
(call function: (identifier) @_function (arguments . (argument value: (string) @file)) (#eq? @_function "source")) @include
(call function: [(identifier) (namespace_operator)] @name) @call
