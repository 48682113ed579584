(from_instruction as: (_) @name) @function @rest
(from_instruction (image_spec name: (_) @reference !tag))
