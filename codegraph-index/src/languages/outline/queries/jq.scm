(funcdef . (identifier) @name) @function
(funcdefargs (identifier) @parameter)
(funcname) @name @call
