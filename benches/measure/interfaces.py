"""The four ways to ask cgraph, each as a function from a question to the milliseconds of its answer."""

import http.client
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import graph
from stdio_client import Server


class Question(NamedTuple):
    title: str
    command: str
    tool: str
    arguments: graph.Json


Timer = Callable[[Question], float]


def check(question: Question, answer: graph.Json) -> None:
    if not answer or {"candidates", "suggestions"} & answer.keys() or answer.get("status", "success") != "success":
        sys.exit(f"{question.title} gave no answer: {answer}")


def timed(ask: Callable[[Question], graph.Json]) -> Timer:
    def timer(question: Question) -> float:
        start = time.perf_counter()
        answer = ask(question)
        taken = 1000 * (time.perf_counter() - start)
        check(question, answer)
        return taken

    return timer


@contextmanager
def sdk(folder: Path) -> Iterator[Timer]:
    command = ["cargo", "bench", "--quiet", "--workspace", "--bench", "sdk", "--", str(folder)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=graph.TARGET.parent, stdin=pipe, stdout=pipe, text=True) as process:

        def timer(question: Question) -> float:
            assert process.stdin and process.stdout
            print(json.dumps([question.tool, question.arguments]), file=process.stdin, flush=True)
            taken, answer = json.loads(process.stdout.readline())
            check(question, answer)
            return float(taken)

        yield timer


@contextmanager
def mcp(folder: Path) -> Iterator[Timer]:
    with Server(folder) as server:
        yield timed(lambda question: server.call(question.tool, **question.arguments).get("structuredContent", {}))


@contextmanager
def rest(folder: Path) -> Iterator[Timer]:
    command = [graph.binary(), "serve", "--http", "0", "--json"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            link = urlsplit(json.loads(server.stdout.readline())["url"])
            connection = http.client.HTTPConnection("localhost", link.port)
            headers = {"Authorization": f"Bearer {link.fragment.removeprefix('token=')}"}

            def ask(question: Question) -> graph.Json:
                connection.request("POST", f"/api/tools/{question.tool}", json.dumps(question.arguments), headers)
                return dict(json.load(connection.getresponse()))

            yield timed(ask)
        finally:
            server.kill()


@contextmanager
def cli(folder: Path) -> Iterator[Timer]:
    def ask(question: Question) -> graph.Json:
        values = [value for name, value in question.arguments.items() if name != "check"]
        words = [word for value in values for word in (value if isinstance(value, list) else [value])]
        return dict(json.loads(graph.cgraph(folder, *question.command.split(), *words, "--json")))

    yield timed(ask)


INTERFACES = {"sdk": sdk, "mcp": mcp, "rest": rest, "cli": cli}
