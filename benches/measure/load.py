#!/usr/bin/env python3
"""Load cgraph's HTTP server on loopback while the files of a large real project are edited.

    load.py [NAME] [--clients 32] [--seconds 60] [--edit-every 0.5]     default: django

Each client keeps one connection and asks for a random function's neighbours as soon as it has its last answer.
Each edit gives a random file a new function, and the next answer must have it. The server's memory is read from
Linux's /proc. Exits 1 at any error, at a 99th percentile over 50 ms, or when memory grows by over a tenth.
"""

import argparse
import asyncio
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import corpus
import graph

TARGET_MS = 50
GROWTH = 1.1


@dataclass
class Load:
    folder: Path
    port: int
    token: str
    end: float
    times_ms: list[float] = field(default_factory=list)
    edit_ms: list[float] = field(default_factory=list)
    memory_mb: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    async def neighbours(self, stream: tuple[asyncio.StreamReader, asyncio.StreamWriter], node: int | str) -> bytes:
        reader, writer = stream
        body = json.dumps({"repo": self.folder.name, "node_ids": [node]})
        head = f"POST /api/get_neighbors HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self.token}\r\n"
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        headers = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", headers)[0]))
        if not headers.startswith(b"HTTP/1.1 200") or b'"unmatched":' in reply:
            self.errors.append(f"{node}: {reply[:200]!r}")
        return reply

    async def client(self, nodes: list[int], seed: int) -> None:
        stream, chance = await asyncio.open_connection("127.0.0.1", self.port), random.Random(seed)
        while (start := time.perf_counter()) < self.end:
            await self.neighbours(stream, chance.choice(nodes))
            self.times_ms.append(1000 * (time.perf_counter() - start))

    async def editor(self, paths: list[str], every: float) -> None:
        stream, chance = await asyncio.open_connection("127.0.0.1", self.port), random.Random(0)
        while time.perf_counter() < self.end:
            name = f"added_{len(self.edit_ms)}"
            with (self.folder / chance.choice(paths)).open("a") as file:
                file.write(f"\n\ndef {name}():\n    {name}()\n")
            start = time.perf_counter()
            await self.neighbours(stream, name)
            self.edit_ms.append(1000 * (time.perf_counter() - start))
            await asyncio.sleep(min(start + every, self.end) - time.perf_counter())

    async def watch_memory(self, process: int) -> None:
        while time.perf_counter() < self.end:
            await asyncio.sleep(0.25)
            status = Path(f"/proc/{process}/status").read_text()
            self.memory_mb.append(int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) / 1024)


async def measure(folder: Path, options: argparse.Namespace) -> Load:
    env = {"PATH": os.environ["PATH"]} | graph.private_home(folder.with_name("home"))
    nodes, _ = graph.export(folder, env)
    functions = {number: node for number, node in nodes.items() if node["signature"].startswith("def ")}
    if not functions:
        sys.exit("the edits are in Python, and this project has none")
    command = [graph.binary(), "serve", "--http", "0", "--json"]
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            link = urlsplit(json.loads(server.stdout.readline())["url"])
            end = time.perf_counter() + options.seconds
            load = Load(folder, link.port or 0, link.fragment.removeprefix("token="), end)
            clients = [load.client(list(functions), seed) for seed in range(options.clients)]
            editor = load.editor(sorted({node["path"] for node in functions.values()}), options.edit_every)
            await asyncio.wait_for(
                asyncio.gather(*clients, editor, load.watch_memory(server.pid)), options.seconds + 30
            )
            return load
        finally:
            server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("name", nargs="?", default="django")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--edit-every", type=float, default=0.5, metavar="SECONDS")
    options = parser.parse_args()
    if not (1 <= options.clients <= 256 and 4 <= options.seconds <= 600):
        parser.error("give 1 to 256 clients, and 4 to 600 seconds")
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(corpus.ensure(options.name), Path(scratch) / options.name, symlinks=True)
        load = asyncio.run(measure(folder, options))

    cuts, size = statistics.quantiles(load.times_ms, n=1000), len(load.memory_mb) // 4
    quarters = [statistics.median(load.memory_mb[start : start + size]) for start in range(0, 4 * size, size)]
    print(f"{len(load.times_ms) / options.seconds:.0f} requests a second, {len(load.errors)} errors")
    print(f"ms: median {cuts[499]:.1f}, 99% {cuts[989]:.1f}, 99.9% {cuts[998]:.1f}, most {max(load.times_ms):.1f}")
    print(f"{len(load.edit_ms)} edits; ms to the answer that has one: median {statistics.median(load.edit_ms):.1f}")
    print("resident MiB, the median of each quarter:", ", ".join(f"{quarter:.0f}" for quarter in quarters))
    print(*load.errors[:5], sep="\n", end="")
    # The first quarter is the warm-up.
    sys.exit(bool(load.errors) or cuts[989] > TARGET_MS or quarters[3] > GROWTH * quarters[1])


if __name__ == "__main__":
    main()
