; library: add_executable add_library add_test add_custom_command add_custom_target find_package find_library
; library: target_link_libraries cmake_parse_arguments set_property

(function_def (function_command (argument_list . (argument) @name))) @function
(macro_def (macro_command (argument_list . (argument) @name))) @macro
(normal_command (identifier) @_command (argument_list . (argument) @file) (#eq? @_command "include")) @include
(normal_command (identifier) @_command (argument_list . (argument) @file) (#eq? @_command "add_subdirectory")) @load
(normal_command (identifier) @name) @call
