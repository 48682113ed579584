(module_attribute name: (_) @name) @module @rest
(record_decl name: (_) @name) @struct @hidden
(type_alias name: (type_name name: (_) @name)) @alias @hidden
(pp_define lhs: (macro_lhs name: (_) @name)) @macro
(fun_decl (function_clause name: (atom) @name args: (_) @parameters body: (_) @body)) @function
[(pp_include file: (_) @file) (pp_include_lib file: (_) @file)] @include
(import_attribute module: (_) @path (fa fun: (_) @item) @import)
[(spec) (callback) (type_alias) (opaque) (field_type)] @opaque
(call expr: (atom) @name args: (_) @arguments) @call
(call expr: (remote module: (remote_module module: (_) @receiver) fun: (atom) @name) args: (_) @arguments) @call
(macro_call_expr name: (_) @_macro (#eq? @_macro "MODULE")) @self
(var) @unknown
