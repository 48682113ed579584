; library: def defp defmacro defmodule defstruct if unless case cond with for quote unquote raise use import alias
; library: require length inspect to_string send apply spawn elem hd tl max min is_nil test describe setup assert

(call target: (identifier) @_form (arguments . (alias) @name) (#any-of? @_form "defmodule" "defprotocol")) @module
(call target: (identifier) @_form (arguments . (alias) @name) (#eq? @_form "defimpl")) @module @hidden
(call target: (identifier) @_form
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name (arguments) @parameters)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name (arguments) @parameters)] operator: "when")])
  (#any-of? @_form "def" "defp" "defdelegate" "defguard" "defguardp" "defmacro" "defmacrop")) @function
(call target: (identifier) @_form (#any-of? @_form "defp" "defguardp" "defmacrop")) @private
(call target: (identifier) @_form (arguments . (string) @name) (do_block) @body (#eq? @_form "test")) @function @hidden @test
(binary_operator operator: "\\\\") @optional
(unary_operator operator: "@" operand: (call target: (identifier) @_kind (arguments (string) @doc)) (#eq? @_kind "doc"))
(unary_operator operator: "@" operand: (call target: (identifier) @_kind (arguments (string) @docstring)) (#eq? @_kind "moduledoc"))
(unary_operator operator: "@" operand: (call) @skip)
(unary_operator operator: "@" operand: (call target: (identifier) @_kind) (#any-of? @_kind "spec" "type" "typep" "opaque" "callback")) @opaque

(call target: (identifier) @_form (arguments . (alias) @path (keywords (pair value: (alias) @name))?) (#eq? @_form "alias")) @import
(call target: (identifier) @_form (arguments . (dot left: (_) @path right: (tuple (alias) @item @import))) (#eq? @_form "alias"))
(call target: (identifier) @_form (arguments . (alias) @path) (#eq? @_form "import")) @open
(call target: (identifier) @_form (arguments . (alias) @path) (#any-of? @_form "use" "require")) @load

(call target: (identifier) @name (arguments) @arguments) @call
(call target: (dot left: [(alias) (atom)] @receiver right: (identifier) @name) (arguments)? @arguments) @call
(call target: (dot left: (identifier) @receiver right: (identifier) @name) (arguments) @arguments) @call
(binary_operator operator: "|>" right: (identifier) @name @call @piped)
(binary_operator operator: "|>" right: (call) @piped)
(call (do_block)) @block
(unary_operator operator: "&" operand: (binary_operator left: (call) @skip operator: "/"))
(atom) @literal
