; library: list length append format map mapcar first last find remove print read write get set values apply error

(defun (defun_header keyword: (_) @_form function_name: (sym_lit) @name) . (str_lit)? @docstring (#eq? @_form "defmacro")) @macro
(defun (defun_header function_name: (sym_lit) @name) . (str_lit)? @docstring) @function
(list_lit . (sym_lit) @_form . (sym_lit) @name (#any-of? @_form "defvar" "defparameter" "defconstant")) @variable
(list_lit . (sym_lit) @_form . (sym_lit) @name (#any-of? @_form "defclass" "define-condition")) @class @opaque
(list_lit . (sym_lit) @_form . (sym_lit) @name (#eq? @_form "defstruct")) @struct @opaque
(list_lit . (sym_lit) @_form . (list_lit (list_lit . (sym_lit) @local)) (#any-of? @_form "flet" "labels" "macrolet"))
(list_lit . (sym_lit) @_form . (list_lit (list_lit)? @skip) @skip (#any-of? @_form "let" "let*" "dolist" "dotimes" "multiple-value-bind" "destructuring-bind"))
[(defun_header) (quoting_lit)] @opaque
(list_lit . (sym_lit) @name) @call
