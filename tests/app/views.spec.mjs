import { expect, inspect, saved, test } from "./harness.mjs";
import { MARKUP } from "./site.mjs";

test("a goal gives its steps and its form, and Show me walks it and sends nothing", async ({
  page,
  site,
  serve,
}) => {
  await page.goto((await serve(site.home)).url);
  await expect(page.getByRole("link", { name: "Add boat" })).toBeVisible();
  await inspect(page);
  await page.keyboard.type("add a boat");
  const answer = page.getByRole("article");
  await expect(answer.locator(".steps strong")).toHaveText([
    `Boats ${MARKUP}`,
    `Add boat ${MARKUP}`,
  ]);
  await expect(answer.getByRole("rowheader")).toHaveText([
    "Name Required",
    `Hull ${MARKUP}`,
    `Skipper ${MARKUP}`,
  ]);
  await expect(answer.locator(".command").first()).toContainText(`pwg perform --host=${site.host}`);
  await page.getByRole("button", { name: "Copy steps" }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toContain("2. Click **Boats \\<img");
  expect(copied).toContain("   - Name (required)");

  await page.getByRole("button", { name: "Show me" }).click();
  await expect(answer.getByText("Nothing was filled in or sent")).toBeVisible();
  await expect(answer.locator(".strip button")).toHaveCount(3);
  await answer.locator(".strip button").nth(1).click();
  await expect(answer.locator(".steps [aria-current]")).toContainText("Add boat");
  expect(
    await answer.locator(".screen img").evaluate((it) => it.decode().then(() => it.naturalWidth)),
  ).toBeGreaterThan(800);
  const guide = await saved(page, page.getByRole("button", { name: "Save as a guide" }));
  expect(guide.match(/<img src="data:image\/png/g)).toHaveLength(3);
  expect(guide).not.toContain("<script");
  expect(site.writes).toEqual([]);
  await inspect(page);

  site.isDown = true;
  await page.getByRole("button", { name: "Show me" }).click();
  await expect(answer.locator(".tour .callout.bad"))
    .toContainText("503")
    .finally(() => (site.isDown = false));
});

test("text is found, shown on the map, and a miss says what to try", async ({
  page,
  site,
  serve,
}) => {
  await page.goto(`${(await serve(site.home)).url}#/ask?q=Kittiwake`);
  await expect(page.locator(".quotes")).toContainText(`Kittiwake ${MARKUP}`);
  await expect(page.locator("mark")).toHaveText("Kittiwake");
  await inspect(page);
  await page.getByRole("link", { name: "Boats", exact: true }).click();
  await expect(page.locator(".pwg-viewer")).toContainText(`Fleet ${MARKUP}`);
  await inspect(page);
  await page.goBack();
  await page.getByRole("searchbox").fill("zeppelin");
  await expect(page.getByRole("heading", { name: "Nothing found" })).toBeVisible();
});

test("an unsure goal offers choices, and the one that is picked is remembered", async ({
  page,
  site,
  serve,
}) => {
  const { url } = await serve(site.home);
  await page.goto(`${url}#/ask?q=launch a boat`);
  await expect(page.getByRole("heading", { name: "Did you mean" })).toBeVisible();
  await page.locator(".rail").getByText("Add boat").first().click();
  await inspect(page);
  await page.getByRole("button", { name: "This is what I meant" }).click();
  await expect(page.getByRole("heading", { name: "Did you mean" })).toHaveCount(0);
  await page.getByRole("searchbox").fill("how do I launch boats?");
  await page.keyboard.press("Enter");
  await expect(page.locator(".command").first()).toContainText("how do I launch boats?");
  await expect(page.getByRole("article")).toContainText("was taught for this action");

  await page.getByRole("searchbox").fill("insure a boat");
  await page.getByRole("button", { name: "The site cannot do this" }).click();
  await expect(page.getByText("It was taught that nothing on this site does")).toBeVisible();
  const data = { host: site.host, phrase: "add a boat" };
  expect((await page.request.post(new URL("/app/teach", url).href, { data })).status()).toBe(400);
});

test("Explore lists what was found and what was left, and Changes what is new", async ({
  page,
  site,
  serve,
}) => {
  await page.goto(`${(await serve(site.home)).url}#/explore`);
  for (const [part, ...texts] of [
    ["Forms", `Add boat ${MARKUP}`],
    ["Content", `Fleet ${MARKUP}`],
    ["Downloads", `May ${MARKUP}`, "/may.csv"],
    ["Skipped", `Delete all ${MARKUP}`],
    ["Blocked", "POST /bell"],
    ["Changes", "Skipper <img src=x", "Added"],
  ]) {
    await page.getByRole("link", { name: part, exact: true }).click();
    for (const text of texts) await expect(page.getByRole("table").first()).toContainText(text);
    await inspect(page);
  }
  await page.getByLabel("From", { exact: true }).selectOption({ index: 0 });
  await expect(page.getByRole("heading", { name: "Nothing changed" })).toBeVisible();
});

test("the palette runs a named query, and the editor runs and marks one's own", async ({
  page,
  site,
  serve,
}) => {
  await page.goto((await serve(site.home)).url);
  await page.getByRole("searchbox").press("Control+k");
  await inspect(page);
  await page.keyboard.type("downl");
  await page.keyboard.press("Enter");
  const [results, editor] = [page.getByRole("table"), page.getByLabel("SPARQL query")];
  await expect(results).toContainText(`May ${MARKUP}`);
  await results.getByRole("button", { name: "name" }).dblclick();
  await expect(results.locator("td:first-child")).toHaveText([`May ${MARKUP}`, "June"]);
  await page.getByLabel("Filter results").fill("JUNE");
  await expect(results.locator("tbody tr")).toHaveCount(1);
  expect(await saved(page, page.getByRole("button", { name: "Save as CSV" }))).toMatch(
    /^name,file.*\r\nJune,/,
  );
  await inspect(page);

  await editor.fill("SELECT (6 * 7 AS ?n)\n{ nonsense }");
  await editor.press("Control+Enter");
  await expect(page.getByRole("alert")).toContainText("line 2");
  await expect(page.locator(".editor .wrong")).toHaveText("{ nonsense }");
  await inspect(page);
  await editor.fill("SELECT (6 * 7 AS ?n) {}");
  await editor.press("Control+Enter");
  await page.reload();
  await expect(results.getByRole("cell")).toHaveText("42");
});

test("a first crawl is started, found again after a reload, and stopped", async ({
  page,
  site,
  serve,
}) => {
  await page.goto((await serve(null, "--enable-crawl")).url);
  await inspect(page);
  await page.getByRole("link", { name: "Crawl a site" }).click();
  const address = page.getByLabel("Start address");
  await address.fill("ftp://127.0.0.1/");
  await address.press("Enter");
  await expect(page.getByRole("alert")).toContainText("is not a web address");
  await address.fill(`${site.url}chapter-1`);
  await address.press("Enter");
  await expect(page.locator(".tiles dd").first()).toHaveText(/^[1-9]/);
  await page.reload();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByRole("table")).toContainText("Stopped");
  await inspect(page);
  await page.getByRole("link", { name: "Ask it" }).click();
  await page.getByRole("searchbox").fill("Chapter 1");
  await expect(page.locator(".sightings").first()).toContainText("/chapter-1");
});

test("the app asks for a token, says what is turned off, and says when the server has gone", async ({
  page,
  site,
  serve,
}) => {
  const { url, server } = await serve(site.home, "--token=sesame");
  await page.goto(url.split("#")[0]);
  await inspect(page);
  await page.getByLabel("Token").fill("sesame");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Crawl", exact: true }).click();
  await expect(page.getByText("pwg serve --enable-crawl")).toBeVisible();
  await inspect(page);

  await page.evaluate(() => sessionStorage.clear());
  await page.goto("about:blank");
  await page.goto(url);
  await expect(page.getByRole("link", { name: "Add boat" })).toBeVisible();
  expect(page.url()).not.toContain("sesame");
  server.kill("SIGKILL");
  await page.getByRole("link", { name: "Explore" }).click();
  await expect(page.getByRole("alert")).toContainText("The server does not answer");
});
