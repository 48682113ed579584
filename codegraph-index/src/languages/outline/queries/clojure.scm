(list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) (#eq? @_form "ns")) @module @rest
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) . (str_lit)? @docstring (#any-of? @_form "defn" "defn-" "defmulti" "deftest")) @function
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) . (str_lit)? @docstring (#eq? @_form "defmacro")) @macro
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) (#any-of? @_form "def" "defonce")) @variable
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) (#eq? @_form "defprotocol")) @interface
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) (#any-of? @_form "defrecord" "deftype")) @class
(list_lit . (sym_lit) @_form (#eq? @_form "defn-")) @private
(list_lit . (sym_lit) @_form (list_lit) @skip (#any-of? @_form "defprotocol" "defrecord" "deftype" "reify" "extend-type" "extend-protocol"))

(list_lit . (sym_lit) @_form (#any-of? @_form "let" "fn" "loop" "for" "doseq" "if-let" "when-let")) @scope
(list_lit . (sym_lit) @_form (vec_lit (sym_lit) @local) (#any-of? @_form "defn" "defn-" "defmacro" "fn"))
(list_lit . (vec_lit (sym_lit) @local))
(list_lit . (sym_lit) @_form . (vec_lit (sym_lit) @local . (_)) (#any-of? @_form "let" "loop" "for" "doseq" "if-let" "when-let"))
(map_lit (kwd_lit) @_key . (vec_lit (sym_lit) @local) (#eq? @_key ":keys"))

(vec_lit . (sym_lit) @path (kwd_lit) @_key . (sym_lit) @name (#eq? @_key ":as")) @import
(vec_lit . (sym_lit) @path (kwd_lit) @_key . (vec_lit (sym_lit) @item @import) (#eq? @_key ":refer"))
(list_lit . (sym_lit) @name) @call
[(quoting_lit) (dis_expr)] @opaque
