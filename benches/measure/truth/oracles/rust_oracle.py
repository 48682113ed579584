"""Call-graph truth for Rust: sites and spans from tree-sitter, targets from rust-analyzer's go-to-definition.

usage: rust_oracle.py CRATE OUT
Needs PyPI's tree-sitter and tree-sitter-rust, and on PATH rust-analyzer and a cargo that has rust-src.
Run it on a copy, since cargo writes Cargo.lock and target/. All features are on, and so is cfg(test).
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import tree_sitter
import tree_sitter_rust
from tree_sitter import Node

from lsp_truth import Call, Definition, Position, Server, utf16_column, write_truth

crate, out = sys.argv[1:]
KINDS = {
    "function_item": "function",
    "function_signature_item": "decl",
    "struct_item": "type",
    "enum_item": "type",
    "union_item": "type",
    "trait_item": "type",
}
NAMES = ("identifier", "field_identifier", "type_identifier")
NAMES_IN_MACROS = ("primitive_type", "default", "union", "gen")  # how `Unit::u8` or `T::default` is lexed there
parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_rust.language()))
paths = sorted(p.relative_to(crate).as_posix() for p in Path(crate).rglob("*.rs"))
paths = [p for p in paths if not p.startswith("target/")]
text = {p: Path(crate, p).read_bytes().splitlines() for p in paths}
judged = {p: set(range(1, len(text[p]) + 1)) for p in paths}
tokens: dict[Position, Node] = {}  # names, also those in attributes and macro_rules, where a lookup may land
group_at: dict[Position, int] = {}
groups: dict[tuple[str, ...], int] = {}
defs: list[Definition] = []


def word(node: Node | None) -> str:
    assert node and node.text is not None
    return node.text.decode()


def parent(node: Node) -> Node:
    assert node.parent, "only the root has no parent"
    return node.parent


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def enclosing(node: Node | None, *types: str) -> Node | None:
    while node and node.type not in types:
        node = node.parent
    return node


def position(path: str, node: Node) -> Position:
    row, column = node.start_point
    return path, row + 1, utf16_column(text[path][row], column)


def scope_of(node: Node) -> Iterator[str]:
    """Names of the enclosing items, so that cfg twins of one item share a group."""
    while node.parent:
        node = node.parent
        yield from (word(part) for name in ("name", "trait", "type") if (part := field(node, name)))


def visit(path: str, node: Node) -> None:
    if node.type in KINDS:
        name, first, before = field(node, "name"), node, node.prev_sibling
        assert name
        while before and before.type in ("attribute_item", "line_comment", "block_comment"):
            first, before = before if before.type == "attribute_item" else first, before.prev_sibling
        group = groups.setdefault((path, *scope_of(node), word(name), KINDS[node.type]), len(groups) + 1)
        group_at[position(path, name)] = group
        defs.append(
            (
                group,
                path,
                word(name),
                KINDS[node.type],
                first.start_point[0] + 1,
                name.start_point[0] + 1,
                node.end_point[0] + 1,
            )
        )
    elif node.type in NAMES or node.type in NAMES_IN_MACROS and parent(node).type == "token_tree":
        tokens[position(path, node)] = node
    # Not judged: macro_rules bodies, syntax errors, and macro arguments that define functions (no spans there).
    after = node.next_sibling
    in_macro = node.type == "fn" and parent(node).type == "token_tree" and after and after.type == "identifier"
    skipped = enclosing(node, "macro_invocation") if in_macro else node.type in ("macro_definition", "ERROR") and node
    if skipped:
        judged[path] -= set(range(skipped.start_point[0] + 1, skipped.end_point[0] + 2))
    for child in node.children:
        visit(path, child)


for path in paths:
    visit(path, parser.parse(Path(crate, path).read_bytes()).root_node)

settings = {
    "cargo": {"features": "all", "cfgs": ["debug_assertions"]},  # the default list also has `miri`
    "checkOnSave": False,
    "cachePriming": {"enable": False},
}
server = Server(["rust-analyzer"], crate, {"rust-analyzer": settings}, settings)
status = server.wait(lambda m: m.get("method") == "experimental/serverStatus" and m["params"]["quiescent"])
assert status["params"]["health"] == "ok", status
for path in paths:
    server.open(path, "rust")
for path in paths:
    for diagnostic, lines in server.diagnostics(path):
        if diagnostic["code"] == "unlinked-file":  # no active `mod` includes it
            judged[path] = set()
        elif diagnostic["code"] == "inactive-code":
            judged[path] -= set(lines)
        elif diagnostic["severity"] == 1:
            print(path, lines[0], diagnostic["message"], file=sys.stderr)


def role(node: Node) -> str | None:
    """How a name token is used: "call", "macro", "literal" (of a struct), "brace", "mention" or None."""
    if parent(node).type == "token_tree":  # macro arguments are not parsed: look at what follows
        after, depth = node.next_sibling, 0
        if after and word(after) == "::" and word(after.next_sibling).startswith("<"):  # skip a turbofish
            while after := after.next_sibling:
                depth += {"<": 1, "<<": 2, ">": -1, ">>": -2}.get(word(after), 0)
                if depth <= 0:
                    break
            after = after and after.next_sibling
        if after and after.type == "token_tree":
            return {"(": "call", "{": "brace"}.get(word(after)[0], "mention")
        return "macro" if after and word(after) == "!" else "mention"
    whole = node
    while parent(whole).type in (
        "scoped_identifier",
        "scoped_type_identifier",
        "field_expression",
        "generic_function",
        "generic_type_with_turbofish",
    ) and whole == next(filter(None, (field(parent(whole), f) for f in ("name", "field", "function", "type")))):
        whole = parent(whole)
    for kind, part, result in (
        ("call_expression", "function", "call"),
        ("macro_invocation", "macro", "macro"),
        ("struct_expression", "name", "literal"),
    ):
        if parent(whole).type == kind and field(parent(whole), part) == whole:
            return result
    return "mention" if node.type == "identifier" and not enclosing(node, "use_declaration") else None


def constructed(place: Position | None) -> set[str]:
    """The names under which a tool may report building the struct or variant declared at a place."""
    token = tokens.get(place) if place else None
    item = token and token.parent
    if item and item.type in ("struct_item", "union_item", "enum_variant", "type_item"):
        return {word(token), word(field(enclosing(item, "enum_item") or item, "name"))}
    return set()


def functions_at(places: Sequence[Position | None]) -> set[str]:
    return {word(tokens[p]) for p in places if p and p in group_at and KINDS[parent(tokens[p]).type] != "type"}


def target_of(place: Position | None, name: str, also: set[str]) -> int | str:
    """The target column for a call of `name` that leads to a place."""
    token = tokens.get(place) if place else None
    if place is None or token and enclosing(token, "attribute_item"):  # std, a dependency, or a derive
        return "external"
    if functions_at([place]):
        if word(token) != name and name in ("into", "try_into", "parse", "to_string"):
            also.add(word(token))  # rust-analyzer jumps through std's blanket impl to from, from_str or fmt
            return "external"
        return group_at[place]
    if (
        not token
        or constructed(place)
        or enclosing(token, "macro_definition", "macro_invocation")
        or parent(token).type in ("const_item", "static_item", "impl_item", "generic_type")
    ):
        return "unknown"  # a constructor, a function made by a macro, or a global
    if (
        parent(token).type == "let_declaration"
        and (value := field(parent(token), "value"))
        and value.type in ("identifier", "scoped_identifier")
    ):  # let f = some::function;
        also.update(functions_at(server.goto(position(place[0], field(value, "name") or value))))
    return "unknown" if name in also else "external"  # a local variable, parameter or field


function_names = {d[2] for d in defs if d[3] != "type"}
calls: list[Call] = []
maybe: set[tuple[str, int, str]] = set()
overrides: set[tuple[int, int]] = set()
for place, node in tokens.items():
    (path, line, _), name = place, word(node)
    also: set[str] = set()
    if line not in judged[path] or enclosing(node, "attribute_item", "inner_attribute_item"):
        continue
    if place in group_at:
        owner = parent(parent(node)).parent
        if owner and owner.type == "impl_item" and field(owner, "trait"):
            overrides.update(
                (group_at[place], group_at[p])
                for p in server.goto(place, "declaration")
                if p and p in group_at and p != place
            )
        continue
    use = role(node)
    if use == "brace":  # `name {` in a macro: a struct literal if the name is a type's
        use = "literal" if name[0].isupper() else "mention"
    if use in ("call", "literal"):
        places = server.goto(place)
        also.update(*map(constructed, places))
        if name == "Self" and (impl := enclosing(node, "impl_item")):
            also.add(word(field(impl, "type")).split("<")[0].split("::")[-1])
        targets = {target_of(p, name, also) for p in places} if use == "call" else set()
        calls.append((path, line, name, targets.pop() if len(targets) == 1 else "unknown"))
    elif use == "macro":
        also.add(name)
    elif use == "mention" and name in function_names:
        also = functions_at(server.goto(place))
    maybe.update((path, line, n) for n in also)

server.close()
write_truth(out, defs, calls, maybe, overrides, judged)
