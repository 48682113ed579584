// Drives the explorer in headless Chromium. `.ci/explorer` runs it.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { MARKUP, serveShop } from "./shop.js";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const shop = await serveShop();
const token = shop.link.hash.replace("#token=", "");
after(() => Promise.all([browser.close(), shop.stop()]));

/**
 * A test in a browser of its own, which fails at any script error, policy violation or request to another origin.
 * @param {string} name
 * @param {string} place
 * @param {(page: Page) => Promise<void>} steps
 */
function visit(name, place, steps) {
  test(name, async () => {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    const page = await context.newPage();
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("console", (entry) => entry.text().includes("status of 40") || faults.push(entry.text()));
    page.on("request", (request) => {
      const { origin, pathname, search } = new URL(request.url());
      if (origin !== shop.link.origin || [pathname, search, request.headers().referer].join().includes(token))
        faults.push(pathname);
    });
    await page.goto(`${shop.link}&${place}`);
    await page.waitForSelector("main[aria-busy=false]");
    await steps(page);
    await context.close();
    assert.deepEqual(faults, []);
  });
}

/** @type {(page: Page, text: string) => Promise<void>} */
const heading = (page, text) => page.locator("main[aria-busy=false] h1").getByText(text, { exact: true }).waitFor();

/** @type {(page: Page, selector: string, expected: string[]) => Promise<void>} */
async function texts(page, selector, expected) {
  await page.waitForFunction(({ selector, count }) => document.querySelectorAll(selector).length === count, {
    selector,
    count: expected.length,
  });
  assert.deepEqual(await page.locator(selector).allTextContents(), expected);
}

visit("search opens a symbol between its callers and callees", "", async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("tota");
  await page.getByRole("option", { name: "total" }).waitFor();
  await page.keyboard.press("Enter");
  await heading(page, "total");
  await texts(page, ".in .named", ["checkout"]);
  await texts(page, ".out .named", ["Sink.put", "rate", "Disk.put", "Printer.staple"]);
  await texts(page, ".out .badge", ["via Sink.put", "inferred"]);
  await texts(page, ".line.calls .call", ["put", "rate", "staple", "feed"]);
  await texts(page, ".call.unresolved", ["feed"]);
  await texts(page, ".out summary", ["1 unresolved call"]);
  for (const kind of ["dispatch", "inferred"]) await page.waitForSelector(`.wires .${kind}`, { state: "attached" });
  await page.locator(".call", { hasText: "rate" }).click();
  await heading(page, "rate");
  await page.goBack();
  await heading(page, "total");
});

visit("callers expand by key and by click, and a copied link shows the same", "view=symbol&s=rate", async (page) => {
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await page.getByRole("button", { name: "Callers: checkout" }).click();
  await texts(page, ".in .named", ["total", "checkout", "main"]);
  await page.keyboard.press("y");
  await page.getByText("Link copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.ok(!link.includes(token));
  const tab = await page.context().newPage();
  await tab.goto(link);
  await texts(tab, ".in .named", ["total", "checkout", "main"]);

  const stranger = await browser.newPage();
  await stranger.goto(link);
  await heading(stranger, "This server needs its token");
  await stranger.getByLabel("Token").fill(token);
  await stranger.getByRole("button", { name: "Sign in" }).click();
  await heading(stranger, "rate");
});

visit(
  "hundreds of callers are all filtered, with wires only for those in view",
  "view=symbol&s=log.log",
  async (page) => {
    await texts(page, ".in .count", ["500 of 520"]);
    await page.waitForSelector(".wires path", { state: "attached" });
    assert.ok((await page.locator(".wires path").count()) < 20);
    await page.getByRole("searchbox", { name: "Filter" }).fill("user519");
    await texts(page, ".in .named", ["user519"]);
    await page.locator(".in .symbol").click();
    await texts(page, ".wanted", ["    log()"]);
  },
);

visit("a path crosses dispatch", "view=paths&s=main", async (page) => {
  await page.getByRole("combobox", { name: "To", exact: true }).fill("Disk.put");
  await page.keyboard.press("Enter");
  await texts(page, ".chain .named", ["main", "checkout", "total", "Disk.put"]);
  await texts(page, ".chain .badge", ["via Sink.put"]);
  await page.getByLabel("Swap the ends").click();
  await page.getByText("No path was found").waitFor();
});

visit("impact has a column for each depth", "view=symbol&s=rate", async (page) => {
  await page.keyboard.press("3");
  await texts(page, ".depths .column .named", ["total", "checkout", "main"]);
  await page.getByRole("link", { name: "1", exact: true }).click();
  await texts(page, ".depths .column .named", ["total"]);
});

visit("the map leads to a file's owners and partners", "", async (page) => {
  await page.locator("[id='at-office/']").click({ position: { x: 20, y: 10 } });
  await heading(page, "/office");
  await page.locator("[id='at-office/log.py']").click();
  await page.locator("aside h2", { hasText: "log.py" }).waitFor();
  await page.locator(".bars", { hasText: "tester" }).getByText("1,041").waitFor();
  await page.locator(".bars").getByText("bill.py").waitFor();
});

visit("the branch picker leads to a diff with its lines", "view=diff", async (page) => {
  await page.getByText("Nothing differs").waitFor();
  await page.getByLabel("Branch").selectOption("cheaper");
  await heading(page, "main → cheaper");
  assert.deepEqual((await page.locator(".changes summary").allTextContents()).sort(), [
    "addedrebate",
    "bodyrate",
    "removedlevy",
  ]);
  await texts(page, ".changes .site", ["+ratecallsrebate"]);
  await page.locator("summary", { hasText: "body" }).click();
  await texts(page, ".patch :is(del, ins)", ["    return 0.2", "    return 0.1 - rebate(1)"]);
  await page.getByRole("link", { name: "Open the symbol" }).click();
  await texts(page, ".out .named", ["rebate"]);
});

visit("markup in a doc, a string and a path stays text", "view=symbol&s=banner", async (page) => {
  await texts(page, ".doc", [MARKUP]);
  await texts(page, ".string", [`"${MARKUP} \\u{202e}"`]);
  await texts(page, ".where .path", ["web/<img src=x>.js:2"]);
  await page.locator("#search").fill("banner");
  await page.getByRole("option", { name: "<script>" }).waitFor();
  assert.equal(await page.locator("body script, main img, .hits img").count(), 0);
  assert.equal(await page.title(), "banner · shop · cgraph");
});

visit("namesakes are offered, and an edit shows at the next ask", "view=symbol&s=feed", async (page) => {
  await texts(page, ".options .named", ["Printer.feed", "Cat.feed"]);
  await page.locator(".options a", { hasText: "Cat.feed" }).click();
  await page.locator(".in .empty").waitFor();
  shop.write("pets.py", "from office.printer import Cat\ndef dinner():\n    Cat().feed()\n");
  await page.keyboard.press("r");
  await texts(page, ".in .named", ["dinner"]);
});

visit("the theme is kept, and no view overflows a narrow window", "", async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.keyboard.press("t");
  await page.reload();
  assert.notEqual(await background(), light);
  await page.setViewportSize({ width: 360, height: 700 });
  for (const [view, title] of Object.entries({
    symbol: "total",
    map: "shop",
    impact: "Impact of total",
    paths: "total → rate",
    diff: "cheaper → working tree",
  })) {
    await page.goto(`${shop.link.origin}/#view=${view}&s=total&to=rate&base=cheaper`);
    await heading(page, title);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, view);
  }
});
