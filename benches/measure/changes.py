#!/usr/bin/env python3
"""Time the first answer after each kind of change, and the questions about changes, in a warm MCP server.

    changes.py FOLDER SYMBOL [--header PATH]

FOLDER is a scratch git checkout with nothing to commit. It gets a branch, which is removed again.
PATH is a C header that very many files include.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

from stdio_client import Server

BRANCH = "cgraph-benchmark"
HEADER_EDITS = {
    "a comment": b"/* edited */\n",
    "a function": b"static inline int benchmark_function(void) { return 1; }\n",
    "a macro": b"#define BENCHMARK_MACRO(x) (x)\n",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("symbol")
    parser.add_argument("--header")
    args = parser.parse_args()

    def git(*words: str) -> str:
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
        return subprocess.check_output(["git", *identity, *words], cwd=args.folder, text=True).strip()

    if git("status", "--porcelain"):
        sys.exit(f"{args.folder} has changes that are not committed")
    base = git("branch", "--show-current")
    with Server(args.folder) as server:

        def report(title: str, tool: str, **arguments: object) -> None:
            start = time.perf_counter()
            reply = server.call(tool, **arguments)
            if reply.get("isError"):
                sys.exit(f"{title}: {reply['content'][0]['text']}")
            print(f"  {title:48}{1000 * (time.perf_counter() - start):9.1f} ms")

        def callers(title: str) -> None:
            report(title, "get_callers", symbol_id=args.symbol)

        file = server.call("find_symbol", name=args.symbol)["structuredContent"]["result"][0]["file"]
        git("switch", "--quiet", "--create", BRANCH)
        try:
            callers("callers on a new branch")
            alike = git("ls-files", f"*{Path(file).suffix}").split("\n")
            for path in [args.folder / path for path in alike[:: max(len(alike) // 10, 1)][:10]]:
                path.write_bytes(b"\n" + path.read_bytes())
            callers("callers after edits to ten files")
            git("commit", "--quiet", "--all", "--message", "Edit ten files")
            for branch in (base, BRANCH):
                git("switch", "--quiet", branch)
                callers(f"callers after a switch to {branch}")
            for when in ("first", "again"):
                report(f"diff, {when}", "diff_branches", base=base)
                report(f"review, {when}", "review_changes", base=base)
                report(f"owners, {when}", "who_owns", entity=file)
                report(f"co-changes, {when}", "co_changes", entity=file)
            for title, text in HEADER_EDITS.items() if args.header else []:
                header = args.folder / args.header
                header.write_bytes(text + header.read_bytes())
                callers(f"callers after the header gains {title}")
        finally:
            git("switch", "--quiet", "--discard-changes", base)
            git("branch", "--quiet", "--delete", "--force", BRANCH)


if __name__ == "__main__":
    main()
