// A small repository, served by the built program.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

export const MARKUP = "<script>document.title = 'ran'</script><img src=x onerror=alert(1)>";

const BILL = `from sinks import Sink
from tax import rate

def total(sink: Sink, printer):
    sink.put(rate())
    printer.staple()
    printer.feed()

def checkout(sink):
    total(sink, None)

def main():
    checkout(None)
`;

const FILES = {
  "bill.py": BILL,
  "tax.py": "def rate():\n    return 0.2\n\ndef levy():\n    pass\n",
  "sinks.py": "class Sink:\n    def put(self, value): pass\nclass Disk(Sink):\n    def put(self, value): pass\n",
  "office/printer.py":
    "class Printer:\n    def staple(self): pass\n    def feed(self): pass\nclass Cat:\n    def feed(self): pass\n",
  "office/log.py": `def log(): pass\n${Array.from({ length: 520 }, (_, n) => `def user${n}():\n    log()\n`).join("")}`,
  "web/<img src=x>.js": `/** ${MARKUP} */\nexport function banner() {\n  return "${MARKUP} \u202e";\n}\n`,
};

/** On the branch `cheaper`, `rate` has another body, `levy` is gone and `rebate` is new. */
export async function serveShop() {
  const home = mkdtempSync(join(tmpdir(), "cgraph-"));
  const options = { cwd: join(home, "shop"), env: { PATH: process.env.PATH, HOME: home } };
  /** @type {(path: string, text: string) => void} */
  const write = (path, text) => {
    mkdirSync(dirname(join(options.cwd, path)), { recursive: true });
    writeFileSync(join(options.cwd, path), text);
  };
  /** @param {string[]} commands */
  const git = (...commands) => {
    const identity = ["-c", "user.name=<b>tester</b>", "-c", "user.email=test@example.com"];
    for (const command of commands) execFileSync("git", [...identity, ...command.split(" ")], options);
  };
  for (const [path, text] of Object.entries(FILES)) write(path, text);
  git("init -q -b main", "add -A", "commit -q -m first", "checkout -q -b cheaper");
  write("tax.py", "def rate():\n    return 0.1 - rebate(1)\n\ndef rebate(share):\n    return share / 100\n");
  git("commit -q -a -m second", "checkout -q main");

  const program = process.env.CGRAPH ?? join(import.meta.dirname, "../../target/debug/cgraph");
  const server = spawn(program, ["serve", "--http", "0", "--json"], {
    ...options,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(createInterface(server.stdout), "line", { signal: AbortSignal.timeout(60_000) });
  const stop = async () => {
    server.kill();
    await once(server, "exit");
    rmSync(home, { recursive: true });
  };
  return { link: new URL(JSON.parse(line).url), write, stop };
}
