(function_definition name: (_) @name) @function
(command name: (word) @_command . argument: (_) @file (#eq? @_command "source")) @include
(command name: (word) @name) @call
