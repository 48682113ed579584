"""Call-graph truth for Python: sites from the ast module, targets from pyright's go-to-definition.

usage: python_oracle.py CORPUS OUT PYRIGHT_LANGSERVER PYTHON
PYTHON is the interpreter of an environment that has the corpus's dependencies, but not the corpus.
"""

import ast
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from lsp_truth import Call, Definition, Position, Server, utf16_column, write_truth

Def = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Named = Def | ast.Name | ast.Attribute | ast.arg

corpus, out, langserver, python = map(os.path.abspath, sys.argv[1:])
FUNCTIONS, NAMES = (ast.FunctionDef, ast.AsyncFunctionDef), (ast.Name, ast.Attribute)
CONSTRUCTORS = ("__init__", "__new__")
paths = sorted(p.relative_to(corpus).as_posix() for p in Path(corpus).rglob("*.py"))
text = {p: Path(corpus, p).read_bytes().splitlines() for p in paths}
path_of: dict[ast.AST, str] = {}  # has every node, in the order of the source
parent_of: dict[ast.AST, ast.AST] = {}
scope_of: dict[ast.AST, ast.AST] = {}  # the nearest def, class or module
group_of: dict[ast.AST, int] = {}
ancestors_of: dict[ast.ClassDef, list[ast.ClassDef]] = {}
declared: dict[Position, Named] = {}  # the def, class, parameter or assignment target whose name is there
groups: dict[tuple[ast.AST, str], int] = {}
defs: list[Definition] = []


def name_of(node: Named) -> str:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.arg(arg=name):
            return name
    return node.name


def position(node: Named) -> Position:
    """Where the name token of a node stands."""
    line, column = node.lineno, node.col_offset
    if isinstance(node, ast.Attribute):
        assert node.end_lineno and node.end_col_offset
        line, column = node.end_lineno, node.end_col_offset - len(node.attr.encode())
    elif isinstance(node, Def):
        keyword = re.compile(rb"(def|class)\s+").search(text[path_of[node]][line - 1], column)
        assert keyword
        column = keyword.end()
    return path_of[node], line, utf16_column(text[path_of[node]][line - 1], column)


def decorated(node: Named | str, pattern: str) -> bool:
    return any(re.search(pattern, ast.unparse(d)) for d in getattr(node, "decorator_list", []))


def define(node: Def) -> None:
    """Definitions of one name in one scope (overloads, getter and setter, if/else twins) share a group."""
    if node.name in CONSTRUCTORS and isinstance(scope_of[node], ast.ClassDef):
        group_of[node] = group_of[scope_of[node]]
    else:
        group_of[node] = groups.setdefault((scope_of[node], node.name), len(groups) + 1)
    body = node.body[1:] if ast.get_docstring(node) is not None else node.body
    stub = decorated(node, r"\boverload$") or (len(body) == 1 and ast.unparse(body[0]) == "...")
    kind = "type" if isinstance(node, ast.ClassDef) else "decl" if stub else "function"
    start = min([node.lineno, *(d.lineno for d in node.decorator_list)])
    defs.append((group_of[node], path_of[node], node.name, kind, start, node.lineno, node.end_lineno or node.lineno))


def visit(parent: ast.AST, path: str, scope: ast.AST) -> None:
    for node in ast.iter_child_nodes(parent):
        path_of[node], parent_of[node], scope_of[node] = path, parent, scope
        if isinstance(node, Def):
            define(node)
        if isinstance(node, Def | ast.arg) or (isinstance(node, NAMES) and isinstance(node.ctx, ast.Store)):
            declared[position(node)] = node
        visit(node, path, node if isinstance(node, Def) else scope)


for path in paths:
    module = ast.parse(Path(corpus, path).read_bytes())
    visit(module, path, module)

server = Server([langserver, "--stdio"], corpus, {"python": {"pythonPath": python}})
judged = {}
for path in paths:
    server.open(path, "python")
for path in paths:
    judged[path] = set(range(1, len(text[path]) + 1))
    for diagnostic, lines in server.diagnostics(path):
        if re.match("Code is|Type analysis indicates code is unreachable", diagnostic["message"]):
            judged[path] -= set(lines)


def resolve(node: Named, what: str = "definition") -> list[Named | str]:
    """Declarations of a name: a node, "external", or "unknown" (in the corpus, but not a declaration)."""
    return [declared.get(p, "unknown") if p else "external" for p in server.goto(position(node), what)]


def aliased(variable: Named | str, depth: int = 0) -> Iterator[Def]:
    """Corpus definitions that a variable is set to (or defaults to): f, `f if c else g`, `f or g`, partial(f)."""
    if isinstance(variable, str):
        return
    parent = parent_of[variable]
    value = parent.value if isinstance(parent, (ast.Assign, ast.AnnAssign, ast.NamedExpr)) else None
    if isinstance(parent, ast.arguments) and isinstance(variable, ast.arg):
        pairs = [
            *zip((parent.posonlyargs + parent.args)[::-1], parent.defaults[::-1], strict=False),
            *zip(parent.kwonlyargs, parent.kw_defaults, strict=True),
        ]
        value = dict(pairs).get(variable)
    if isinstance(value, ast.Call) and ast.unparse(value.func).endswith("partial") and value.args:
        value = value.args[0]
    values: list[ast.expr | None] = (
        [value.body, value.orelse]
        if isinstance(value, ast.IfExp)
        else [*value.values]
        if isinstance(value, ast.BoolOp)
        else [value]
    )
    for value in values:
        if isinstance(value, NAMES) and depth < 4:
            for found in resolve(value):
                yield from [found] if isinstance(found, Def) else aliased(found, depth + 1)


def ancestors(cls: ast.ClassDef) -> list[ast.ClassDef]:
    if cls not in ancestors_of:
        ancestors_of[cls] = []
        for base in cls.bases:
            base = base.value if isinstance(base, ast.Subscript) else base
            for found in resolve(base) if isinstance(base, NAMES) else []:
                if isinstance(found, ast.ClassDef):
                    ancestors_of[cls] += [found, *ancestors(found)]
    return ancestors_of[cls]


def enclosing_class(node: ast.AST | None) -> ast.ClassDef | None:
    return node if node is None or isinstance(node, ast.ClassDef) else enclosing_class(scope_of.get(node))


constructed = {scope_of[n] for n in path_of if isinstance(n, FUNCTIONS) and n.name in CONSTRUCTORS}
function_names = {d[2] for d in defs if d[3] != "type"} | {n.asname for n in path_of if isinstance(n, ast.alias)}
calls: list[Call] = []
maybe: set[tuple[str, int, str]] = set()
overrides: set[tuple[int, int]] = set()


def call_target(callee: Named, also: set[str]) -> int | str:
    """The target column for one call; names that a tool may fairly report as well go into `also`."""
    name, found = name_of(callee), resolve(callee)
    if name not in CONSTRUCTORS and any(isinstance(f, ast.ClassDef) for f in found):
        found = [f for f in found if f != "external" and getattr(f, "name", "") not in CONSTRUCTORS]
    targets: set[int | str] = {
        group_of[f] if isinstance(f, Def) else f if isinstance(f, str) else "external" for f in found
    }
    for f in found:
        if isinstance(f, ast.ClassDef) and f not in constructed:  # an inherited constructor runs
            also.update([a.name for a in ancestors(f) if a in constructed][:1])
        elif decorated(f, r"property$|\.(setter|deleter)$"):  # the getter runs, then its result is called
            targets.add("unknown")
        elif not isinstance(f, Def | str):  # a variable, parameter or field
            also.update(a.name for a in aliased(f))
            for cls in resolve(callee, "typeDefinition"):  # it holds a class, or a callable instance
                if isinstance(cls, ast.ClassDef):
                    also.add(cls.name)
                    also.update("__call__" for c in [cls, *ancestors(cls)] if (c, "__call__") in groups)
            if isinstance(scope_of[f], ast.Module) or name in also:
                targets.add("unknown")
    if name in ("cls", "__class__") and (around := enclosing_class(callee)):
        also.add(around.name)
    return targets.pop() if len(targets) == 1 else "unknown"


for node in path_of:
    owner = scope_of[node]
    if isinstance(node, FUNCTIONS) and isinstance(owner, ast.ClassDef) and node.name not in CONSTRUCTORS:
        overrides.update((group_of[node], groups[a, node.name]) for a in ancestors(owner) if (a, node.name) in groups)
    if not isinstance(node, NAMES):
        continue
    (path, line, _), name = position(node), name_of(node)
    also: set[str] = set()
    user = parent_of[node]
    if isinstance(user, ast.Call) and user.func is node:
        calls.append((path, line, name, call_target(node, also)))
    elif isinstance(user, ast.Subscript) and user.value is node and getattr(parent_of[user], "func", None) is user:
        also.add(name)  # Generic[T](..) or table[key](..)
    elif node in getattr(user, "decorator_list", []):
        also.add(name)
    elif name in function_names and (isinstance(node, ast.Attribute) or isinstance(node.ctx, ast.Load)):
        found = resolve(node)  # a callback, a property, or a member of an untyped receiver
        also.update(n for f in found if isinstance(f, FUNCTIONS) for n in (name, f.name))
        if not found and isinstance(node, ast.Attribute):
            also.add(name)
    maybe.update((path, line, n) for n in also)

server.close()
write_truth(out, defs, calls, maybe, overrides, judged)
