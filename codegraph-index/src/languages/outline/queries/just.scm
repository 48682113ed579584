(recipe (recipe_header name: (_) @name)) @function
(source_file (assignment left: (_) @name) @variable)
(import (string) @file) @include
(dependency name: (_) @name) @call
