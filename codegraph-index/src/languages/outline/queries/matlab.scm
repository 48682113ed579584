; library: size length numel zeros ones disp plot max min sum mean abs error isempty

(class_definition name: (_) @name) @class
(superclasses (property_name) @base)
(property name: (identifier) @name) @variable @qualified
(function_definition name: (identifier) @name) @function
; Only a file's first function can be called from other files.
(source_file (function_definition) (function_definition) @private)
(function_arguments (identifier) @parameter)
(assignment left: [(identifier) @name (multioutput_variable (identifier) @name) (function_call name: (identifier) @name)]) @local
(field_expression object: (_) @receiver @unknown (function_call name: (identifier) @name) @call)
(function_call name: (identifier) @name) @call
