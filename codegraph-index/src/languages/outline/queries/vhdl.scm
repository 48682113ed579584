(entity_declaration name: (_) @name) @class
(architecture_body name: (_) @name) @class @hidden
[(package_declaration name: (_) @name) (package_body package: (_) @name)] @module
[(function_body designator: (_) @name) (procedure_body designator: (_) @name)] @function
[(ambiguous_name prefix: (simple_name) @name) (function_call function: (simple_name) @name) (procedure_call_statement procedure: (simple_name) @name)] @call
[(entity_instantiation entity: (selected_name suffix: (_) @name)) (component_instantiation component: (simple_name) @name)] @new
