; library: Write-Host Write-Output Write-Error Write-Verbose Write-Warning Get-Content Get-Item Get-ChildItem Test-Path

(class_statement . (simple_name) @name) @class
(class_method_definition (simple_name) @name) @function
(function_statement (function_name) @name) @function
(command (command_invokation_operator ".") command_name: (_) @file) @include
(command command_name: (command_name) @name) @call
(invokation_expression . (variable) @receiver (member_name) @name) @call
