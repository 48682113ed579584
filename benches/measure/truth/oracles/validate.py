"""Checks a truth folder against the text of its corpus.

usage: validate.py CORPUS TRUTH [N]     N: also print N random call rows with their source
"""

import collections
import functools
import gzip
import random
import re
import sys
from pathlib import Path

corpus, truth = map(Path, sys.argv[1:3])


def table(name: str) -> list[list[str]]:
    return [row.split("\t") for row in gzip.decompress((truth / f"{name}.tsv.gz").read_bytes()).decode().splitlines()]


@functools.cache
def lines(path: str) -> list[str]:
    return [""] + (corpus / path).read_bytes().decode("latin-1").split("\n")


def occurs(name: str, path: str, line: str) -> re.Match[str] | None:
    return re.search(rf"(?<!\w){re.escape(name)}" + r"(?!\w)" * name[-1].isalnum(), lines(path)[int(line)])


defs, calls = table("defs"), table("calls")
groups = collections.defaultdict(list)
for row in defs:
    groups[row[0]].append(row)
judged = {(p, n) for p, a, b in table("judged") for n in range(int(a), int(b) + 1)}
bad = [r for r in defs if not occurs(r[2], r[1], r[5]) or not int(r[4]) <= int(r[5]) <= int(r[6])]
bad += [r for r in calls if r[3] != "unknown" and not occurs(r[2], r[0], r[1])]
bad += [r for r in calls if (r[0], int(r[1])) not in judged or r[3].isdigit() and r[3] not in groups]
bad += [r for r in table("overrides") if not set(r) <= groups.keys()]
for row in bad:
    print("BAD", *row)
print(
    f"{truth.name}: {len({p for p, _ in judged})} files, {len(judged)} lines judged; {len(defs)} defs;",
    dict(collections.Counter("resolved" if r[3].isdigit() else r[3] for r in calls)),
    sum(r[3] == "unknown" and not occurs(r[2], r[0], r[1]) for r in calls),
    "unknown rows name something unwritten",
)
for path, line, name, target in random.Random(1).sample(calls, int(sys.argv[3]) if sys.argv[3:] else 0):
    where = [f"{d[1]}:{d[5]}" for d in groups.get(target, [])][-2:]
    print(f"{path}:{line} {name} ->", *where or [target], "|", lines(path)[int(line)].strip()[:120])
sys.exit(bool(bad))
