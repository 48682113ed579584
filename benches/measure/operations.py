#!/usr/bin/env python3
"""Time every operation through the SDK, MCP, REST and the CLI, and a server's memory over many edits.

    operations.py FOLDER SYMBOL HUB [--large] [--rounds N] [--only INTERFACE...]

FOLDER is a project, which gets an index. SYMBOL is an ordinary function, and HUB one with very many callers.
With --rounds, SYMBOL's file is edited that many times, and put back. Exits 1 when a figure is over its target.
The CLI has no target here: it starts a process and checks every file for each answer.
"""

import argparse
import statistics
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from interfaces import INTERFACES, Question
from stdio_client import Server

RUNS = 5


def structural(symbol: str, hub: str, file: str) -> list[Question]:
    name = symbol.rsplit(":", 1)[-1]
    cypher = f"MATCH (a)-[:CALLS]->(b {{name: {name!r}}}) RETURN a.name LIMIT 50"
    return [
        Question("symbol", "symbol", "find_symbol", {"name": symbol}),
        Question("prefix", "search --prefix", "search_code", {"prefix": name[:8]}),
        Question("callers", "callers", "get_callers", {"symbol_id": symbol}),
        Question("callers of a hub", "callers", "get_callers", {"symbol_id": hub}),
        Question("callees", "callees", "get_callees", {"symbol_id": symbol}),
        Question("neighbours", "neighbors", "get_neighbors", {"symbol_id": symbol}),
        Question("impact", "impact", "impact_analysis", {"symbol_id": symbol}),
        Question("impact of a hub", "impact", "impact_analysis", {"symbol_id": hub}),
        Question("path to a hub", "paths", "find_path", {"source_id": symbol, "dest_id": hub}),
        Question("path from a hub", "paths", "find_path", {"source_id": hub, "dest_id": symbol}),
        Question("explore", "explore", "explore", {"symbols": [symbol]}),
        Question("a file's imports", "deps", "dependencies", {"entity": file}),
        Question("blast radius", "blast-radius", "blast_radius", {"entity": symbol}),
        Question("Cypher, one hop", "query", "query", {"cypher": cypher}),
    ]


def whole_graph(symbol: str) -> list[Question]:
    return [
        Question("search for a name", "search", "search_code", {"query": symbol.rsplit(":", 1)[-1]}),
        Question("search for words", "search", "search_code", {"query": "parse the header of a request"}),
        Question("hotspots", "hotspots", "hotspots", {}),
        Question("dead code", "dead-code", "check_health", {"check": "dead_code"}),
        Question("cycles", "cycles", "check_health", {"check": "cycles"}),
        Question("map", "explore", "explore", {}),
    ]


def status(server: Server, name: str) -> list[str]:
    return Path(f"/proc/{server.process.pid}/{name}").read_text().split()


def edit_rounds(server: Server, file: Path, symbol: str, rounds: int) -> None:
    original = file.read_bytes()
    try:
        for done in range(1, rounds + 1):
            file.write_bytes(b"\n" * (done % 97) + original + b"\n" * (done // 97))
            server.call("get_callers", symbol_id=symbol)
            if done % max(rounds // 5, 1) == 0:
                words = status(server, "status")
                print(f"  after {done} edits: {int(words[words.index('RssAnon:') + 1]) / 1024:.0f} MB of heap")
    finally:
        file.write_bytes(original)
    server.call("get_callers", symbol_id=symbol)
    before = sum(map(int, status(server, "stat")[13:15]))
    time.sleep(5)
    print(f"  idle for 5 s: {sum(map(int, status(server, 'stat')[13:15])) - before} clock ticks of CPU")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("symbol")
    parser.add_argument("hub")
    parser.add_argument("--large", action="store_true", help="use the targets for the Linux kernel")
    parser.add_argument("--rounds", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    args = parser.parse_args()
    is_over = False
    with Server(args.folder) as server, ExitStack() as stack:
        file = server.call("find_symbol", name=args.symbol)["structuredContent"]["result"][0]["file"]
        timers = {name: stack.enter_context(INTERFACES[name](args.folder.resolve())) for name in args.only}
        print(f"  {'median ms':20}" + "".join(f"{name:>9}" for name in timers))
        groups = [structural(args.symbol, args.hub, file), whole_graph(args.symbol)]
        for questions, target in zip(groups, (50, 1000) if args.large else (5, 50), strict=True):
            for question in questions:
                times = {name: [timer(question) for _ in range(1 + RUNS)] for name, timer in timers.items()}
                medians = {name: statistics.median(taken[1:]) for name, taken in times.items()}
                misses = any(median > target for name, median in medians.items() if name != "cli")
                is_over |= misses
                figures = "".join(f"{median:9.1f}" for median in medians.values())
                print(f"  {question.title:20}{figures}   target {target}" + "   OVER" * misses)
        if args.rounds:
            edit_rounds(server, args.folder / file, args.symbol, args.rounds)
    return int(is_over)


if __name__ == "__main__":
    sys.exit(main())
