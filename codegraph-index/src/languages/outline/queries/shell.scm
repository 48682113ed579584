(function_definition name: (_) @name) @function
(program (declaration_command (variable_assignment name: (variable_name) @name)) @variable)
(command name: (_) @_command . argument: (_) @file (#any-of? @_command "source" ".")) @include
(command name: (command_name (word) @name)) @call
