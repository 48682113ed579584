"""Shared by python_oracle.py and rust_oracle.py: a tiny LSP client and the truth-file writer."""

import json
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

Json = dict[str, Any]
Position = tuple[str, int, int]
Definition = tuple[int, str, str, str, int, int, int]
Call = tuple[str, int, str, int | str]


def utf16_column(line: bytes, byte_column: int) -> int:
    return len(line[:byte_column].decode().encode("utf-16-le")) // 2


class Server:
    """A language server on stdio. A position is (path, 1-based line, UTF-16 column)."""

    def __init__(self, command: list[str], root: str, settings: Json, options: Json | None = None) -> None:
        self.root, self.settings, self.last_id = Path(root).resolve(), settings, 0
        self.process = subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.request(
            "initialize",
            {
                "processId": None,
                "rootUri": self.root.as_uri(),
                "initializationOptions": options,
                "workspaceFolders": [{"uri": self.root.as_uri(), "name": "corpus"}],
                "capabilities": {
                    "workspace": {"configuration": True},
                    "textDocument": {
                        "diagnostic": {"dynamicRegistration": True},
                        "publishDiagnostics": {"tagSupport": {"valueSet": [1, 2]}},
                    },
                    "experimental": {"serverStatusNotification": True},
                },
            },
        )
        self.send(method="initialized", params={})

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def wait(self, wanted: Callable[[Json], bool]) -> Json:
        """Reads messages, answering the server's own requests, until wanted(message)."""
        while True:
            headers = dict(h.split(b":", 1) for h in iter(lambda: self.output.readline().strip(), b""))
            message: Json = json.loads(self.output.read(int(headers[b"Content-Length"])))
            if "method" in message and "id" in message:
                items = (message.get("params") or {}).get("items")
                self.send(id=message["id"], result=items and [self.settings.get(i.get("section")) for i in items])
            elif wanted(message):
                return message

    def request(self, method: str, params: Json | None) -> Any:
        for _ in range(20):
            self.last_id += 1
            self.send(id=self.last_id, method=method, params=params)
            reply = self.wait(lambda m: m.get("id") == self.last_id)
            if "error" not in reply:
                return reply.get("result")
            if reply["error"]["code"] not in (-32800, -32801, -32802):  # cancelled or stale: ask again
                break
        raise RuntimeError((method, params, reply))

    def document(self, path: str) -> Json:
        return {"uri": (self.root / path).as_uri()}

    def open(self, path: str, language: str) -> None:
        text = (self.root / path).read_bytes().decode()
        self.send(
            method="textDocument/didOpen",
            params={"textDocument": {**self.document(path), "languageId": language, "version": 1, "text": text}},
        )

    def diagnostics(self, path: str) -> Iterator[tuple[Json, range]]:
        """Yields (diagnostic, the lines it covers)."""
        for d in self.request("textDocument/diagnostic", {"textDocument": self.document(path)})["items"]:
            yield d, range(d["range"]["start"]["line"] + 1, d["range"]["end"]["line"] + 2)

    def goto(self, position: Position, what: str = "definition") -> list[Position | None]:
        """The positions that a name leads to; None stands for one outside the corpus."""
        path, line, column = position
        found = (
            self.request(
                "textDocument/" + what,
                {"textDocument": self.document(path), "position": {"line": line - 1, "character": column}},
            )
            or []
        )
        places = []
        for location in found if isinstance(found, list) else [found]:
            file, start = Path(unquote(urlparse(location["uri"]).path)), location["range"]["start"]
            places.append(
                (file.relative_to(self.root).as_posix(), start["line"] + 1, start["character"])
                if file.is_relative_to(self.root)
                else None
            )
        return places

    def close(self) -> None:
        self.request("shutdown", None)
        self.send(method="exit")
        self.process.wait()


def write_truth(
    out: str,
    defs: list[Definition],
    calls: list[Call],
    maybe: set[tuple[str, int, str]],
    overrides: set[tuple[int, int]],
    judged: dict[str, set[int]],
) -> None:
    """calls: one row per written call. maybe: (path, line, name) that may or may not count as a call.
    judged: path -> set of analysed lines; calls on other lines are dropped."""
    ranges: list[tuple[str, int, int]] = []
    for path, lines in judged.items():
        for line in sorted(lines):
            if line - 1 in lines:
                ranges[-1] = path, ranges[-1][1], line
            else:
                ranges.append((path, line, line))
    rows = calls + list({(*m, "unknown") for m in maybe} - set(calls))
    rows = sorted((r for r in rows if r[1] in judged.get(r[0], ())), key=lambda r: (*r[:3], str(r[3])))
    Path(out).mkdir(parents=True, exist_ok=True)
    for name, table in ("defs", defs), ("calls", rows), ("overrides", sorted(overrides)), ("judged", ranges):
        Path(out, name + ".tsv").write_text("".join("\t".join(map(str, r)) + "\n" for r in table))
