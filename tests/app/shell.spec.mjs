// The frame around the views, and the Query and Changes views.
import { execFile } from "node:child_process";
import { promisify } from "node:util";

import { expect, inspect, pwg, saved, test } from "./harness.mjs";

const run = promisify(execFile);

/** Copies the crawled site into another data folder, under another name or profile. */
async function copySite(site, home, ...flags) {
  const file = test.info().outputPath("site.json");
  await pwg(site.home, "export", "--host", site.host, "--format=json", "--out", file);
  await pwg(home, "import", file, ...flags);
}

test("a site appears by itself, and a query stays across sites and profiles", async ({
  page,
  site,
  serve,
}) => {
  const home = test.info().outputPath("home");
  await page.goto((await serve(home)).url);
  await expect(page.getByText("No site has been crawled yet")).toBeVisible();
  await copySite(site, home);
  await expect(page.getByRole("link", { name: "Add boat" })).toBeVisible();
  await expect(page.getByLabel("Profile")).toBeHidden();

  await copySite(site, home, "--host=other.test");
  await copySite(site, home, "--host=staff.test", "--profile=staff");
  await page.getByRole("link", { name: "Query" }).click();
  await page.reload();
  const [editor, own] = [page.getByLabel("SPARQL query"), "SELECT DISTINCT ?g { GRAPH ?g {} }"];
  await editor.fill(own);
  await page.getByRole("button", { name: "Downloads" }).click();
  await expect(editor).not.toHaveValue(own);
  await editor.pressSequentially(" # mine");
  const kept = page.getByRole("region", { name: "Your queries" }).getByRole("button");
  await expect(kept).toHaveCount(2);
  await kept.last().click();
  await expect(editor).toHaveValue(own);

  const results = page.getByRole("table");
  await page.getByLabel("Site", { exact: true }).selectOption("other.test");
  await expect(results).toContainText("other.test");
  await page.getByLabel("Profile").selectOption("staff");
  await expect(results).toContainText("staff.test");
  await expect(editor).toHaveValue(own);
  const csv = await saved(page, page.getByRole("button", { name: "Save as CSV" }));
  expect(csv).toContain("staff.test");
  await page.getByRole("link", { name: "Ask" }).click();
  await expect(page.getByRole("link", { name: "Add boat" })).toBeVisible();
  await expect(page).toHaveURL(/profile=staff/);
});

test("Query sorts by number, saves triples as Turtle, and cancels", async ({
  page,
  site,
  serve,
}) => {
  const { url, server } = await serve(site.home);
  await page.goto(`${url}#/query`);
  const ask = async (text) => {
    await page.getByLabel("SPARQL query").fill(text);
    await page.keyboard.press("Control+Enter");
  };
  await ask("SELECT ?n { VALUES ?n { 1.5 'many' 1.25 -3 '-20' } }");
  await page.getByRole("button", { name: "n", exact: true }).click();
  await expect(page.getByRole("cell")).toHaveText(["-20", "-3", "1.25", "1.5", "many"]);

  await ask("# SELECT\nPREFIX x: <urn:x#>\nconstruct { x:a x:b 'c' } {}");
  const turtle = await saved(page, page.getByRole("button", { name: "Save as Turtle" }));
  expect(turtle).toContain('<urn:x#a> <urn:x#b> "c" .');

  const isQuerying = () =>
    run("pgrep", ["-P", server.pid]).then(
      () => true,
      ({ code }) => code !== 1,
    );
  await ask("SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }");
  await expect.poll(isQuerying).toBe(true);
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByText("The query was cancelled")).toBeVisible();
  // The query's own time limit would end it later than this.
  await expect.poll(isQuerying, { timeout: 15_000 }).toBe(false);
});

test("a link to a crawl that is no longer kept says so", async ({ page, site, serve }) => {
  await page.goto(`${(await serve(site.home)).url}#/changes?old=0000-20200102T030405Z`);
  await expect(page.getByText("which pwg no longer has")).toContainText("2020");
  await expect(page.getByRole("table", { name: "changes" })).toHaveCount(0);
  await page.getByRole("link", { name: "Compare the latest crawls" }).click();
  await expect(page.getByRole("table", { name: "changes" })).toContainText("Skipper");
});

test("the palette finds flows and actions", async ({ page, site, serve }) => {
  const home = test.info().outputPath("home");
  await copySite(site, home);
  const { url } = await serve(home);
  const doc = { name: "Monthly invoices", steps: [{ op: "log", message: "Hello" }] };
  await expect(await page.request.post(`${url}app/flows`, { data: { doc } })).toBeOK();
  await page.goto(url);
  for (const [typed, note, title] of [
    ["monthly", "Open this flow", "Monthly invoices"],
    ["list boats", "Action in", "List Boats"],
  ]) {
    await page.getByRole("button", { name: "Commands" }).click();
    await page.keyboard.type(typed);
    await expect(page.getByRole("option", { selected: true, name: note })).toBeVisible();
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { name: title })).toBeVisible();
  }
});

test("every view fits a phone", async ({ page, site, serve }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const flags = ["--enable-crawl", "--enable-flows"];
  await page.goto((await serve(site.home, ...flags)).urlWithToken);
  const [menu, links] = [page.getByRole("button", { name: "Menu" }), page.locator(".side nav a")];
  await menu.click();
  await inspect(page);
  await menu.click();
  await expect(links).toHaveCount(13);
  for (const link of await links.all()) {
    await menu.click();
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "page");
    await expect(link).toBeHidden();
    await expect(page.locator("main .view > *").first()).toBeVisible();
    await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
    const tooWide = await page.locator("main").evaluate((it) => it.scrollWidth - it.clientWidth);
    expect(tooWide, page.url()).toBe(0);
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});
