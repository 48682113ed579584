; library: Create Free Destroy Add Clear Delete Close Open Read Write Assign IndexOf ToString Execute

(declType name: (_) @name type: (declClass)) @class
(declType name: (_) @name type: (declIntf)) @interface
(declType name: (_) @name) @alias
(declClass parent: (typeref) @base)
(defProc header: (declProc name: (_) @name type: (_)? @type)) @function
(declField name: (_) @name type: (_) @type) @variable
(defProc (declProc (declArgs (declArg name: (_) @name type: (_)? @type) @parameter)))
(declVar name: (_) @name type: (_) @type) @variable
(declUses (moduleName) @file @open)
(exprCall entity: [(identifier) (exprDot)] @name) @call
(statement [(identifier) (exprDot)] @name) @call
