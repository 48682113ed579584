(source_file (operatorunit . (identifier) @name "=" (normal_command)) @variable)
(normal_command command: (_) @_command . (variableunit (string) @file) (#eq? @_command "subdir")) @load
