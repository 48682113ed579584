#!/usr/bin/env python3
"""Put questions with known answers to `cgraph ask`, and count those that it gets right.

The model is the one in MODEL_NAME, with its provider's key or MODEL_BASE_URL. An answer is right when both
the model's words and the rows of its query have every wanted word. What else they say is not judged.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import corpus
import graph

CORPUS = "python-rich"
QUESTIONS = Path(__file__).resolve().parents[1] / f"questions/{CORPUS}.tsv"


def has_all(text: str, words: str) -> bool:
    return all(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) for word in words.split())


def judge(folder: Path, env: dict[str, str], question: str, wanted: str) -> tuple[str, str]:
    """The verdict, with the query or the error behind it."""
    command = [graph.binary(), "ask", question, "--json"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode:
        return "failed", done.stderr
    asked = json.loads(done.stdout)
    if not asked["result"]:
        verdict = "no rows"
    elif not has_all(json.dumps(asked["result"]), wanted):
        verdict = "wrong rows"
    else:
        verdict = "right" if has_all(asked["answer"], wanted) else "wrong words"
    return verdict, f"{asked['cypher_query']} => {asked['answer']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--at-least", type=int, default=0, metavar="N", help="exit with 1 if fewer are right")
    least = parser.parse_args().at_least
    model = os.environ.get("MODEL_NAME") or sys.exit("set MODEL_NAME")
    verdicts = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(corpus.ensure(CORPUS), Path(scratch) / CORPUS)
        env = os.environ | graph.private_home(Path(scratch) / "home")
        questions = [line.split("\t") for line in QUESTIONS.read_text().splitlines() if not line.startswith("#")]
        for question, wanted, query in questions:
            if not has_all(graph.cgraph(folder, "query", query, env=env), wanted):
                sys.exit(f"the graph cannot answer: {question}")
        for question, wanted, _ in questions:
            verdict, detail = judge(folder, env, question, wanted)
            verdicts.append(verdict)
            print(f"{verdict:12}{question}\n{'':12}{' '.join(detail.split())[:300]!a}", flush=True)
    others = "".join(f"; {kind}: {verdicts.count(kind)}" for kind in sorted(set(verdicts) - {"right"}))
    print(f"{model}: {verdicts.count('right')} of {len(verdicts)} right{others}")
    sys.exit(verdicts.count("right") < least)


if __name__ == "__main__":
    main()
