#!/usr/bin/env python3
"""Precision and recall of CALLS edges against what each language's compiler resolves.

    accuracy.py [NAME...]              score cgraph on these corpora (default: all that have truth)
    accuracy.py NAME --show 40         also list a sample of the wrong and the missed edges
    accuracy.py NAME --at-least 95 85  hold it to this precision and recall, not to targets.json
    accuracy.py NAME --only inferred   score only the edges with this `resolution`
    accuracy.py NAME --lsp [TABLE]     score the graph after `index --lsp`, with TABLE as its lsp.toml
    accuracy.py NAME --edges FILE      score another tool's edges, tab-separated:
                                       path, line, callee path, callee first line, last line, name

The unit is a pair (calling function, called definition). A pair is wrong when the caller writes
a call of that name, the compiler resolved every such call, and none of them to that definition or
to a method related to it by overriding. Pairs that the compiler cannot decide are not judged.
Exits 1 when a corpus is below its entry in targets.json.
"""

import argparse
import gzip
import json
import os
import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import corpus
import graph


class Definition(NamedTuple):
    group: str
    path: str
    name: str
    kind: str
    first: int
    name_line: int
    last: int


class Call(NamedTuple):
    path: str
    line: int
    callee_path: str
    callee_first: int
    callee_last: int
    callee_name: str


def table(path: Path) -> list[list[str]]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line.split("\t") for line in data.decode().splitlines()]


class Truth:
    def __init__(self, folder: Path) -> None:
        self.in_file: dict[str, list[Definition]] = defaultdict(list)
        self.in_group: dict[str, list[Definition]] = defaultdict(list)
        for group, path, name, kind, first, name_line, last in table(folder / "defs.tsv.gz"):
            definition = Definition(group, path, name, kind, int(first), int(name_line), int(last))
            self.in_file[path].append(definition)
            self.in_group[group].append(definition)
        self.judged: dict[str, list[range]] = defaultdict(list)
        for path, first, last in table(folder / "judged.tsv.gz"):
            self.judged[path].append(range(int(first), int(last) + 1))
        self.bases: dict[str, set[str]] = defaultdict(set)
        for group, base in table(folder / "overrides.tsv.gz"):
            self.bases[group].add(base)
        self.written: dict[tuple[str, str], set[str]] = defaultdict(set)
        self.pairs: dict[tuple[str, str], str] = {}
        for path, line, name, target in table(folder / "calls.tsv.gz"):
            caller = self.caller(path, int(line))
            self.written[caller, name].add(target)
            if target not in ("external", "unknown"):
                self.pairs.setdefault((caller, target), f"{path}:{line}")

    def caller(self, path: str, line: int) -> str:
        """The innermost named function around a line, else the file."""
        around = [d for d in self.in_file[path] if d.kind == "function" and d.first <= line <= d.last]
        return min(around, key=lambda d: d.last - d.first).group if around else path

    def callee(self, call: Call, name: str) -> str | None:
        named = [
            d
            for d in self.in_file[call.callee_path]
            if d.name == name and d.first <= call.callee_last and call.callee_first <= d.last
        ]
        return min(named, key=lambda d: abs(d.first - call.callee_first)).group if named else None

    def is_judged(self, path: str, line: int) -> bool:
        return any(line in lines for lines in self.judged[path])

    def lineage(self, group: str) -> set[str]:
        seen, todo = {group}, [group]
        while todo:
            fresh = self.bases[todo.pop()] - seen
            seen |= fresh
            todo += fresh
        return seen

    def refutes(self, caller: str, callee: str | None, name: str) -> bool:
        names = {d.name for d in self.in_group[callee]} if callee else {name}
        targets = set().union(*(self.written[caller, n] for n in names))
        if not targets or "unknown" in targets:
            return False
        if callee is None:  # a variable, field or macro, which the truth files under `external`
            return "external" not in targets
        return not any(t in self.lineage(callee) or callee in self.lineage(t) for t in targets)

    def describe(self, group: str) -> str:
        d = min(self.in_group[group], key=lambda d: d.kind != "function")
        return f"{d.name} at {d.path}:{d.name_line}"


def score(truth: Truth, calls: Iterable[Call]) -> tuple[int, list[str], list[str], int]:
    """The number of right pairs, the wrong ones, the missed ones, and the number not judged."""
    right, wrong, unjudged = set(), {}, set()
    for call in calls:
        name = re.split(r"::|\.", call.callee_name)[-1]
        caller, callee = truth.caller(call.path, call.line), truth.callee(call, name)
        if (caller, callee) in truth.pairs:
            right.add((caller, callee))
        elif (
            truth.is_judged(call.path, max(call.line, 1))
            and truth.is_judged(call.callee_path, call.callee_first)
            and truth.refutes(caller, callee, name)
        ):
            site = f"{call.path}:{call.line} -> {name} at {call.callee_path}:{call.callee_first}"
            wrong[caller, callee or call[2:]] = site
        else:
            unjudged.add((caller, callee or call[2:]))
    missed = [f"{site} -> {truth.describe(pair[1])}" for pair, site in truth.pairs.items() if pair not in right]
    return len(right), list(wrong.values()), missed, len(unjudged - wrong.keys())


def calls_from_cgraph(name: str, only: str | None, servers: Path | None) -> Iterable[Call]:
    nodes, edges = graph.graph_of(corpus.ensure(name), servers.read_text() if servers else None)
    for edge in edges:
        if edge["relation"] == "CALLS" and only in (None, edge["properties"].get("resolution")):
            source, target = nodes[edge["src_node"]], nodes[edge["dest_node"]]
            yield Call(
                source["path"],
                edge["properties"]["pos"],
                target["path"],
                target["src_start"],
                target["src_end"],
                target["name"],
            )


def calls_from_file(path: Path) -> Iterable[Call]:
    for site, line, callee, first, last, name in table(path):
        yield Call(site, int(line), callee, int(first), int(last), name)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--edges", type=Path)
    parser.add_argument("--show", type=int, default=0)
    parser.add_argument("--at-least", type=float, nargs=2)
    parser.add_argument("--only", choices=["exact", "inferred", "lsp"])
    parser.add_argument("--lsp", type=Path, nargs="?", const=Path(os.devnull))
    args = parser.parse_args()
    known = corpus.with_truth()
    if unknown := [name for name in args.names if name not in known]:
        parser.error(f"no truth for {', '.join(unknown)}; choose from {', '.join(known)}")
    if args.edges and len(args.names) != 1:
        parser.error("--edges needs the name of one corpus")
    targets = json.loads((corpus.HERE / "targets.json").read_text())
    summary, met = [], True
    for name in args.names or known:
        calls = calls_from_file(args.edges) if args.edges else calls_from_cgraph(name, args.only, args.lsp)
        right, wrong, missed, unjudged = score(Truth(corpus.TRUTH / name), calls)
        for label, sites in (("wrong ", wrong), ("missed", missed)):
            for site in sorted(random.Random(0).sample(sites, min(args.show, len(sites)))):
                print(f"  {label} {site}")
        precision, recall = 100 * right / max(right + len(wrong), 1), 100 * right / (right + len(missed))
        least_precision, least_recall = args.at_least or targets[name.split("-")[0]]
        short = precision < least_precision or recall < least_recall
        met &= not short
        counts = f"{right} right, {len(wrong)} wrong, {len(missed)} missed, {unjudged} not judged"
        verdict = f"  below {least_precision}/{least_recall}" if short else ""
        print(f"{name:22} precision {precision:5.1f}  recall {recall:5.1f}  ({counts}){verdict}")
        summary.append(f"{name.split('-')[0]} {precision:.1f}/{recall:.1f}")
    print("precision/recall:", ", ".join(summary))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
