#!/usr/bin/env python3
"""Time every operation in a warm MCP server, and the server's memory over many edits.

    operations.py FOLDER SYMBOL HUB [--large] [--rounds N]

FOLDER is a project, which gets an index. SYMBOL is an ordinary function, and HUB one with very many callers.
With --rounds, SYMBOL's file is edited that many times, and put back. Exits 1 when a figure is over its target.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path
from typing import Any

from stdio_client import Server

RUNS = 5
Question = tuple[str, str, dict[str, Any]]


def structural(symbol: str, hub: str, file: str) -> list[Question]:
    return [
        ("symbol", "find_symbol", {"name": symbol}),
        ("prefix", "search_code", {"prefix": symbol.rsplit(":", 1)[-1][:8]}),
        ("callers", "get_callers", {"symbol_id": symbol}),
        ("callers of a hub", "get_callers", {"symbol_id": hub}),
        ("callees", "get_callees", {"symbol_id": symbol}),
        ("impact", "impact_analysis", {"symbol_id": symbol}),
        ("impact of a hub", "impact_analysis", {"symbol_id": hub}),
        ("path to a hub", "find_path", {"source_id": symbol, "dest_id": hub}),
        ("path from a hub", "find_path", {"source_id": hub, "dest_id": symbol}),
        ("explore", "explore", {"symbols": [symbol]}),
        ("file neighbours", "get_file_neighbors", {"file": file}),
        ("blast radius", "blast_radius", {"entity": symbol}),
    ]


def whole_graph(symbol: str) -> list[Question]:
    return [
        ("search for a name", "search_code", {"query": symbol.rsplit(":", 1)[-1]}),
        ("search for words", "search_code", {"query": "parse the header of a request"}),
        ("hotspots", "hotspots", {}),
        ("dead code", "check_health", {"check": "dead_code"}),
        ("cycles", "check_health", {"check": "cycles"}),
        ("map", "explore", {}),
    ]


def milliseconds(server: Server, tool: str, arguments: dict[str, Any]) -> float:
    start = time.perf_counter()
    reply = server.call(tool, **arguments)
    taken = 1000 * (time.perf_counter() - start)
    if reply.get("isError") or {"candidates", "suggestions"} & reply["structuredContent"].keys():
        sys.exit(f"{tool} gave no answer: {reply['content'][0]['text']}")
    return taken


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
    args = parser.parse_args()
    is_over = False
    with Server(args.folder) as server:
        file = server.call("find_symbol", name=args.symbol)["structuredContent"]["result"][0]["file"]
        targets = (50, 1000) if args.large else (5, 50)
        for questions, target in zip(
            [structural(args.symbol, args.hub, file), whole_graph(args.symbol)], targets, strict=True
        ):
            for what, tool, arguments in questions:
                first, *later = [milliseconds(server, tool, arguments) for _ in range(1 + RUNS)]
                median = statistics.median(later)
                is_over |= median > target
                print(
                    f"  {what:20}{median:9.1f} ms   first {first:9.1f}   target {target}"
                    + "   OVER" * (median > target)
                )
        if args.rounds:
            edit_rounds(server, args.folder / file, args.symbol, args.rounds)
    return int(is_over)


if __name__ == "__main__":
    sys.exit(main())
