#!/usr/bin/env python3
"""Check that ten times the input costs about ten times as much, to index and to ask about, in each language.

    growth.py [EXTENSION...] [--size 1000]

The shapes are many files, one file with many classes, one function with many locals, and many namesakes of one
method. Exits 1 when ten times the input costs over 30 times the processor time.
"""

import argparse
import os
import resource
import sys
import tempfile
from pathlib import Path
from string import Template
from typing import NamedTuple

import graph

MOST = 30
# Shorter times are mostly those of starting a process.
FLOOR_SECONDS = 0.02


class Language(NamedTuple):
    base: str
    # What starts a file, which uses the class of file $last.
    head: str
    # Class $n, with a method that calls $called on an instance of class $last and on a value of no known type.
    unit: str
    # A function around statements, and a statement that makes local $n from local $last.
    function: str
    statement: str


LANGUAGES = {
    "c": Language(
        "struct U0 { int (*run)(void); };\nint start(void);\n",
        '#include "U0.c"\n',
        "struct U$n; int $called(struct U$last *u);\n"
        "static int $method(struct U$n *u) { return start() + $called(0); }\n",
        "int f(struct U0 *v0) {\n$body}\n",
        "struct U0 *v$n = v$last; start();\n",
    ),
    "hpp": Language(
        "struct U0 { virtual U0 *run(); };\n",
        '#include "U0.hpp"\n',
        "struct U$n : U0 { U0 *$method() { U$last u; unknown().$called(); return u.$called(); } };\n",
        "void f(U0 *v0) {\n$body}\n",
        "auto v$n = v$last->run();\n",
    ),
    "java": Language(
        "class U0 { U0 run() { return this; } }\n",
        "",
        "class U$n extends U0 { U0 $method() { unknown.$called(); return new U$last().$called(); } }\n",
        "class F { void f(U0 v0) {\n$body} }\n",
        "var v$n = v$last.run();\n",
    ),
    "cs": Language(
        "class U0 { public virtual U0 run() { return this; } }\n",
        "",
        "class U$n : U0 { public override U0 $method() { unknown.$called(); return new U$last().$called(); } }\n",
        "class F { void f(U0 v0) {\n$body} }\n",
        "var v$n = v$last.run();\n",
    ),
    "kt": Language(
        "open class U0 {\n  open fun run(): U0 = this\n}\n",
        "",
        "class U$n : U0() {\n  override fun $method(): U0 {\n"
        "    unknown.$called()\n    return U$last().$called()\n  }\n}\n",
        "fun f(v0: U0) {\n$body}\n",
        "val v$n = v$last.run()\n",
    ),
    "go": Language(
        "package p\ntype U0 interface { run() U0 }\n",
        "package p\n",
        "type U$n struct{}\nfunc (U$n) $method(b U0, u U$last) U0 { b.run(); return u.$called() }\n",
        "func f(v0 U0) {\n$body}\n",
        "v$n := v$last.run()\n",
    ),
    "py": Language(
        "class U0:\n    def run(self): return self\n",
        "from U0 import U0\nfrom U$last import U$last\n",
        "class U$n(U0):\n    def $method(self, x):\n        x.$called()\n        return U$last().$called()\n",
        "def f(v0: U0):\n$body",
        "    v$n = v$last.run()\n",
    ),
    "ts": Language(
        "export class U0 { run(x?) { return this } }\n",
        "import { U0 } from './U0'\nimport { U$last } from './U$last'\n",
        "export class U$n extends U0 { $method(x?) { x.$called(); return new U$last().$called() } }\n",
        "function f(v0: U0) {\n$body}\n",
        "const v$n = v$last.run()\n",
    ),
    "rs": Language(
        "pub trait U0 { fn run(&self) -> &dyn U0; }\n",
        "use crate::{U0::U0, U$last::U$last};\n",
        "pub struct U$n;\nimpl U0 for U$n { fn $method(&self) -> &dyn U0 { unknown().$called(); U$last.$called() } }\n",
        "fn f(v0: &dyn U0) {\n$body}\n",
        "let v$n = v$last.run();\n",
    ),
    "rb": Language(
        "class U0\n  def run; self; end\nend\n",
        "",
        "class U$n < U0\n  def $method(x)\n    x.$called\n    U$last.new.$called\n  end\nend\n",
        "def f\nv0 = U0.new\n${body}end\n",
        "v$n = v$last.run\n",
    ),
    "php": Language(
        "<?php\nclass U0 { function run() { return $this; } }\n",
        "<?php\n",
        "class U$n extends U0 { function $method($$x) { $$x->$called(); return $$this->run(); } }\n",
        "function f($$v0) {\n$body}\n",
        "$$v$n = $$v$last->run();\n",
    ),
}


def sources(extension: str, shape: str, size: int) -> dict[str, str]:
    language = LANGUAGES[extension]

    def fill(text: str, n: int, body: str = "") -> str:
        method, called = ("run", "run") if shape == "namesakes" else (f"step{n}", f"step{n - 1}")
        return Template(text).substitute(n=n, last=n - 1, method=method, called=called, body=body)

    numbers, head = range(1, size + 1), fill(language.head, 1)
    if shape == "classes":
        files = {"U1": head + "".join(fill(language.unit, n) for n in numbers)}
    elif shape == "locals":
        files = {"U1": head + fill(language.function, 1, "".join(fill(language.statement, n) for n in numbers))}
    else:
        files = {f"U{n}": fill(language.head + language.unit, n) for n in numbers}
    files["U0"] = language.base
    if extension == "rs":
        files["lib"] = "".join(f"mod {name};\n" for name in files)
    return {f"{name}.{extension}": text for name, text in files.items()}


def seconds(extension: str, shape: str, size: int) -> dict[str, float]:
    hub = f"U0.{extension}::{'U0' if extension == 'c' else 'run'}"
    commands = [["index", "."], ["callers", hub], ["impact", hub], ["search", "run"], ["dead-code"], ["explore"]]
    with tempfile.TemporaryDirectory() as scratch:
        folder, times = Path(scratch) / "project", {}
        folder.mkdir()
        for path, text in sources(extension, shape, size).items():
            (folder / path).write_text(text)
        for command in commands:
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            graph.cgraph(folder, *command, env=os.environ | graph.private_home(Path(scratch) / "home"))
            times[command[0]] = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("extensions", nargs="*", default=list(LANGUAGES))
    parser.add_argument("--size", type=int, default=1000)
    args = parser.parse_args()
    is_over = False
    for extension in args.extensions:
        for shape in ("files", "classes", "locals", "namesakes"):
            small, large = (seconds(extension, shape, size) for size in (args.size, 10 * args.size))
            growth = {command: large[command] / max(small[command], FLOOR_SECONDS) for command in large}
            worst = max(growth, key=growth.__getitem__)
            is_over |= growth[worst] > MOST
            figures = f"index {large['index']:5.2f} s, {growth['index']:3.0f} x; most: {worst} {growth[worst]:.0f} x"
            print(f"  {extension:5}{shape:10}{figures}" + "   OVER" * (growth[worst] > MOST), flush=True)
    return int(is_over)


if __name__ == "__main__":
    sys.exit(main())
