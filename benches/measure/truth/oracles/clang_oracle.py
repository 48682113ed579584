"""Call-graph ground truth for C and C++, from libclang.

usage: clang_oracle.py ROOT OUT FILE... -- COMPILER_FLAG...

Each FILE is one translation unit; one with errors is reported and not judged.
Give third-party headers with -isystem: a callee that has no defs row is
`external` if a system header declares it, and `unknown` otherwise.
"""

import bisect
import collections
import ctypes as ct
import functools
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from clang import cindex as ci
from clang.cindex import CursorKind as K
from clang.cindex import TypeKind as T

FUNCTIONS = {K.FUNCTION_DECL, K.CXX_METHOD, K.CONSTRUCTOR, K.DESTRUCTOR, K.CONVERSION_FUNCTION, K.FUNCTION_TEMPLATE}
TYPES = {
    K.STRUCT_DECL,
    K.UNION_DECL,
    K.CLASS_DECL,
    K.ENUM_DECL,
    K.CLASS_TEMPLATE,
    K.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
}
WRAPPERS = {K.UNEXPOSED_EXPR, K.PAREN_EXPR, K.UNARY_OPERATOR}
NOT_NAMES = set(
    [
        "if",
        "while",
        "for",
        "switch",
        "return",
        "sizeof",
        "alignof",
        "decltype",
        "typeof",
        "catch",
        "throw",
        "new",
        "delete",
        "else",
        "do",
        "case",
        "void",
        "bool",
        "char",
        "short",
        "int",
        "long",
        "float",
        "double",
        "signed",
        "unsigned",
        "const",
        "volatile",
        "operator",
        "noexcept",
        "static_assert",
        "alignas",
        "asm",
        "__asm__",
        "__volatile__",
        "__attribute__",
        "defined",
    ]
)
BLANK = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'', re.S)
NAME = re.compile(r"operator\b\s*(?:\(\)|[^(]*[^(\s])|~?\w+")
OPENS = re.compile(r"\s*(?:<[^;{}]*>\s*)?(?:\)\s*)?\(")

Place = tuple[str, int]  # a path, empty outside the corpus, and an offset
Entity = tuple[str, str, bool]  # USR, the path that first declares it, and whether its linkage is external


class Ranges(ct.Structure):
    _fields_ = [("count", ct.c_uint), ("items", ct.POINTER(ci.SourceRange))]


lib = ci.conf.lib
lib.clang_getSkippedRanges.restype = ct.POINTER(Ranges)
split = sys.argv.index("--")
root, out, *units = sys.argv[1:split]
root = os.path.realpath(root)

defs: dict[Place, tuple[Entity, str, str, int, int]] = {}  # entity, name, kind, first line, last line
# (path, offset, name) -> {(entity, the verdict if it has no group)}
calls: dict[tuple[str, int, str], set[tuple[Entity | None, str]]] = collections.defaultdict(set)
unknown: set[tuple[str, int, str]] = set()  # path, line, name
overrides: set[tuple[Entity, Entity]] = set()
judged: dict[str, set[int]] = collections.defaultdict(set)
macros: set[Place] = set()
not_calls: set[Place] = set()
visited: set[object] = set()
spans: set[tuple[str, int, int]] = set()  # where code is: function definitions and macro uses


@functools.cache
def relative(name: str) -> str:
    path = os.path.relpath(os.path.realpath(name), root)
    return "" if path.startswith("..") else path


@functools.cache
def source(path: str) -> tuple[str, list[int]]:
    """The file, one character per byte, comments and literals blanked; and its line starts."""
    text = Path(root, path).read_bytes().decode("latin-1")
    text = BLANK.sub(lambda m: re.sub(r"[^\n]", " ", m[0]), text)
    return text, [0] + [m.end() for m in re.finditer("\n", text)]


def line(path: str, offset: int) -> int:
    return bisect.bisect_right(source(path)[1], offset)


def place(location: ci.SourceLocation) -> Place:
    """Where a token is written; for a token of a macro's body, where the macro is used."""
    file, offset = ci.c_object_p(), ct.c_uint()
    lib.clang_getFileLocation(location, ct.byref(file), None, None, ct.byref(offset))
    return (relative(ci.File(file).name) if file else ""), offset.value


def written(at: Place, name: str) -> str | None:
    """`name` as the source spells it at `at`, or None if something else stands there."""
    m = at not in macros and NAME.match(source(at[0])[0], at[1])
    if m and (m[0] == name or re.match(r"operator\b", m[0]) and re.match(r"operator\b", name)):
        return " ".join(m[0].split())
    return None


def simple(c: ci.Cursor) -> str:
    spelling: str = c.spelling
    return spelling if spelling.startswith("operator") else spelling.split("<")[0]


def entity(c: ci.Cursor) -> Entity:
    """Identity across units. Instantiations fold into templates, constructors into classes."""
    kind = K.from_id(lib.clang_getTemplateCursorKind(c)) if c.kind == K.FUNCTION_TEMPLATE else c.kind
    if kind == K.CONSTRUCTOR:
        c = c.semantic_parent
    while (pattern := lib.clang_getSpecializedCursorTemplate(c)) is not None and pattern != c:
        c = pattern
    return c.get_usr(), place(c.canonical.location)[0], c.linkage == ci.LinkageKind.EXTERNAL


def target(c: ci.Cursor) -> tuple[Entity, str]:
    builtin = c.spelling.startswith(("__builtin", "__sync", "__atomic"))
    system = c.canonical.location.is_in_system_header or c.location.is_in_system_header
    return entity(c), "external" if builtin or system else "unknown"


def maybe(at: Place, name: str) -> None:
    if re.fullmatch(r"~?\w+", name):
        unknown.add((at[0], line(*at), name))


def record(t: ci.Type) -> ci.Cursor | None:
    t = t.get_canonical()
    while t.kind == T.CONSTANTARRAY:
        t = t.element_type
    return t.get_declaration() if t.kind == T.RECORD else None


def type_name(kids: list[ci.Cursor]) -> tuple[str, Place]:
    """Of the references that spell a::B<C>, the one for B."""
    refs = [(k, place(k.location)) for k in kids if k.kind in (K.TYPE_REF, K.TEMPLATE_REF)]
    found = "", ("", 0)
    for k, at in refs:
        if at[0] and at[0] == refs[0][1][0]:
            between = source(at[0])[0][refs[0][1][1] : at[1]]
            if between.count("<") == between.count(">"):
                found = simple(k.referenced), at
    return found


def define(c: ci.Cursor, at: Place, name: str, kind: str, of: ci.Cursor) -> None:
    if spelled := written(at, name):
        defs[at] = entity(of), spelled, kind, c.extent.start.line, c.extent.end.line


def visit(c: ci.Cursor, callee: bool = False) -> None:
    kind, kids, at = c.kind, list(c.get_children()), place(c.location)
    if not at[0]:
        return
    text = source(at[0])[0]
    if kind in FUNCTIONS:
        body = any(k.kind in (K.COMPOUND_STMT, K.CXX_TRY_STMT) for k in kids) and not c.is_default_method()
        define(c, at, simple(c), "function" if body else "decl", c)
        if body:
            spans.add((at[0], c.extent.start.offset, c.extent.end.offset))
        bases, n = ct.POINTER(ci.Cursor)(), ct.c_uint()
        lib.clang_getOverriddenCursors(c, ct.byref(bases), ct.byref(n))
        for base in bases[: n.value] if n.value else []:
            base._tu = c._tu
            overrides.add((entity(c), entity(base)))
        for member in kids:  # member initialisers
            if member.kind == K.MEMBER_REF and (m := place(member.location))[0]:
                if (r := record(member.referenced.type)) is not None:
                    maybe(m, simple(r))
                else:
                    not_calls.add(m)
    elif kind in TYPES:
        if c.is_definition():
            define(c, at, simple(c), "type", c)
        elif re.compile(r"\w+\s*;").match(text, at[1]):
            define(c, at, simple(c), "decl", c)
    elif kind == K.TYPEDEF_DECL:  # typedef struct { ... } name;
        for k in kids:
            if k.kind in TYPES and k.spelling == c.spelling and place(k.location) not in defs:
                define(c, at, c.spelling, "type", k)
    elif kind == K.VAR_DECL:
        if cplusplus and (r := record(c.type)) is not None:
            maybe(at, simple(r))
            maybe(at, type_name(kids)[0])
        elif c.type.get_canonical().kind in (T.POINTER, T.LVALUEREFERENCE) or not cplusplus:
            not_calls.add(at)
    elif kind in (K.DECL_REF_EXPR, K.MEMBER_REF_EXPR):
        ref = c.referenced
        if ref is not None and ref.kind != K.OVERLOADED_DECL_REF:
            name = written(at, simple(ref))
            if name and callee and OPENS.match(text, at[1] + len(name)):
                calls[*at, name].add(target(ref) if ref.kind in FUNCTIONS else (None, "external"))
            elif ref.kind in FUNCTIONS or callee and not name:  # only named, or called by a macro's body
                maybe(at, simple(ref))
    elif kind == K.OVERLOADED_DECL_REF:  # a name that depends on a template parameter
        maybe(at, simple(c))
    ref = c.referenced if kind == K.CALL_EXPR else None
    constructs = ref is not None and ref.kind == K.CONSTRUCTOR
    if constructs or kind in (K.CXX_NEW_EXPR, K.CXX_FUNCTIONAL_CAST_EXPR):
        name, where = type_name(kids)
        if name:
            r = record(c.type.get_pointee() if kind == K.CXX_NEW_EXPR else c.type)
            odd = re.compile(r"\w+\s*(?:<[^;(]*>\s*)?[\[*{]").match(source(where[0])[0], where[1])
            if r is not None and written(where, name) and not odd:
                calls[*where, name].add(target(r))
            else:  # arrays, braces, scalars, dependent types, macro bodies
                maybe(where, name)
    if kind == K.CALL_EXPR:
        callee = not constructs and not re.match(r"operator\b(?!\(\))", c.spelling)
    elif kind not in WRAPPERS:
        callee = False
    for i, k in enumerate(kids):
        visit(k, callee and i == 0)


def top_level(cursors: Iterable[ci.Cursor]) -> None:
    for c in cursors:
        if not (at := place(c.location))[0]:
            continue
        if c.kind in (K.NAMESPACE, K.LINKAGE_SPEC):
            top_level(c.get_children())
        elif (key := (at, c.kind, c.spelling, c.is_definition())) not in visited:  # a header is read once
            visited.add(key)
            visit(c)


sys.setrecursionlimit(20000)
for unit in units:
    cplusplus = not unit.endswith(".c")
    tu = ci.Index.create().parse(
        unit, sys.argv[split + 1 :], options=ci.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    )
    if errors := [d for d in tu.diagnostics if d.severity >= ci.Diagnostic.Error]:
        print("not judged:", unit, errors[0], file=sys.stderr)
        continue
    active = {}
    for name in {unit} | {i.include.name for i in tu.get_includes()}:
        if path := relative(name):
            text, starts = source(path)
            active[path] = set(range(1, len(starts) + (not text.endswith("\n"))))
            skipped = lib.clang_getSkippedRanges(tu, tu.get_file(name)).contents
            for r in skipped.items[: skipped.count]:
                active[path] -= set(range(r.start.line, r.end.line + 1))
    code = []
    for c in tu.cursor.get_children():
        if not (at := place(c.location))[0]:
            continue
        if c.kind == K.MACRO_DEFINITION:
            active[at[0]] -= set(range(c.extent.start.line, c.extent.end.line + 1))
        elif c.kind == K.MACRO_INSTANTIATION:
            macros.add(at)
            spans.add((*at, c.extent.end.offset))
            if re.compile(r"\w+\s*\(").match(source(at[0])[0], at[1]):
                maybe(at, c.spelling)
        elif not c.kind.is_preprocessing():
            code.append(c)
    top_level(code)
    for path, lines in active.items():
        judged[path] |= lines

# What reads as `name(` in code but got no verdict (dependent names, base initialisers,
# arguments that a macro drops) is unknown.
settled = set(defs) | not_calls | {k[:2] for k in calls}
for path, start, end in spans:
    for m in re.compile(r"(?<![\w~])~?([A-Za-z_]\w*)\s*(?:<[\w\s:,*&<>]*>)?\(").finditer(source(path)[0], start, end):
        if not {(path, m.start()), (path, m.start(1))} & settled and m[1] not in NOT_NAMES:
            maybe((path, m.start()), m[1])

# One external symbol is one group, unless several programs each define their own.
homes = collections.defaultdict(set)
for (path, _offset), (e, _name, kind, _, _) in defs.items():
    homes[e[0], kind].add(path)


def merged(e: Entity | None) -> Entity | str | None:
    return e[0] if e and e[2] and len(homes[e[0], "type"] or homes[e[0], "function"]) <= 1 else e


groups: dict[Entity | str | None, int] = {}
for at in sorted(defs):
    groups.setdefault(merged(defs[at][0]), len(groups) + 1)


def write(name: str, rows: Iterable[Iterable[object]]) -> None:
    with open(os.path.join(out, name), "w") as f:
        f.writelines("\t".join(map(str, row)) + "\n" for row in rows)


rows = [(*u, "unknown") for u in unknown]
for (path, offset, name), targets in calls.items():
    verdicts = {str(groups.get(merged(callee), fallback)) for callee, fallback in targets}
    rows.append((path, line(path, offset), name, verdicts.pop() if len(verdicts) == 1 else "unknown"))
pairs = {(merged(a), merged(b)) for a, b in overrides}
while more := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
    pairs |= more
os.makedirs(out, exist_ok=True)
write(
    "defs.tsv",
    (
        (groups[merged(e)], at[0], name, kind, first, line(*at), last)
        for at, (e, name, kind, first, last) in sorted(defs.items())
    ),
)
write("calls.tsv", sorted(r for r in rows if r[1] in judged[r[0]]))
write("overrides.tsv", sorted((groups[a], groups[b]) for a, b in pairs if a in groups and b in groups))
write(
    "judged.tsv",
    (
        (path, *ends)
        for path, s in sorted(judged.items())
        for ends in zip(sorted(n for n in s if n - 1 not in s), sorted(n for n in s if n + 1 not in s), strict=True)
    ),
)
