; library: connect emit append get set has size clear call add_child get_node queue_free play stop start

(class_definition name: (_) @name) @class
(class_name_statement name: (_) @name) @class @rest
(enum_definition name: (_) @name) @enum
(extends_statement (type) @base)
(function_definition name: (_) @name return_type: (_)? @type) @function
[(variable_statement name: (_) @name type: (type)? @type) (const_statement name: (_) @name) (signal_statement name: (_) @name)] @variable
(function_definition (parameters [(identifier) @parameter (_ . (identifier) @name type: (type)? @type) @parameter]))
(call . (identifier) @name) @call
(attribute . (identifier) @receiver . (attribute_call . (identifier) @name) @call)
(attribute (_) (_) @receiver @unknown . (attribute_call . (identifier) @name) @call)
