"""Index a folder with cgraph and read the graph back through `cgraph export`."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

Json = dict[str, Any]
TARGET = Path(__file__).resolve().parents[2] / "target"


def binary() -> str:
    path = Path(os.environ.get("CGRAPH", TARGET / "release/cgraph")).resolve()
    if not path.exists():
        sys.exit(f"{path} is not built: run `cargo build --release`, or set CGRAPH")
    return str(path)


def private_home(home: Path) -> dict[str, str]:
    """Variables that keep whatever is stored per user inside `home`."""
    return {"HOME": str(home)} | {f"XDG_{kind}_HOME": str(home / kind) for kind in ("CACHE", "CONFIG", "DATA", "STATE")}


def cgraph(folder: Path, *args: str, env: dict[str, str] | None = None) -> str:
    done = subprocess.run([binary(), *args], cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"cgraph {' '.join(args)} exited with {done.returncode}: {(done.stderr or done.stdout)[-300:]}")
    return done.stdout


def export(folder: Path, env: dict[str, str] | None = None) -> tuple[dict[int, Json], list[Json]]:
    """Each node's properties by id, and the edges."""
    rows = [json.loads(line) for line in cgraph(folder, "export", "--format", "jsonl", env=env).split("\n") if line]
    nodes = {row["id"]: row["properties"] | {"labels": row["labels"]} for row in rows if "labels" in row}
    return nodes, [row for row in rows if "relation" in row]


def graph_of(sources: Path, servers: str | None = None) -> tuple[dict[int, Json], list[Json]]:
    """The graph of a private copy, so that `sources` stays as it is.

    `servers` is the text of an lsp.toml, which may be empty. With it, language servers are asked too.
    """
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / sources.name
        shutil.copytree(sources, copy, symlinks=True)
        for path in [copy, *copy.rglob("*")]:
            if not path.is_symlink():
                path.chmod(path.stat().st_mode | 0o200)
        env = os.environ | private_home(Path(scratch) / "home")
        cgraph(copy, "index", ".", env=env)
        if servers is not None:
            config = Path(env["XDG_CONFIG_HOME"]) / "cgraph"
            config.mkdir(parents=True)
            (config / "lsp.toml").write_text(servers)
            start = time.monotonic()
            report = json.loads(cgraph(copy, "index", ".", "--lsp", "--json", env=env))["lsp"]
            print(f"  {time.monotonic() - start:.1f} s: {json.dumps(report)}")
        return export(copy, env)
