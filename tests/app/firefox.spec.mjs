// The main views in the installed Firefox, which Playwright drives by WebDriver BiDi.
import { test, titled } from "./depot.mjs";
import { expect } from "./harness.mjs";
import { installed } from "./playwright.config.mjs";

test.use({
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: { executablePath: installed("firefox", "firefox-esr") },
  permissions: [],
});

const open = (page, name) => page.locator(".side").getByRole("link", { name, exact: true }).click();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

test("the main views work in Firefox", async ({ page, site, serve }) => {
  await page.goto((await serve(site.home, "--enable-crawl", "--enable-flows")).urlWithToken);
  expect(await page.evaluate("navigator.userAgent")).toContain("Firefox");
  await page.getByRole("searchbox").fill("add a boat");
  await press(page, "Show me");
  await expect(page.getByText("Nothing was filled in or sent")).toBeVisible();

  for (const [view, text] of [
    ["Actions", "List Boats"],
    ["Graph", "Boats"],
    ["Explore", "Add boat"],
    ["Changes", "Skipper"],
    ["Crawl", "Start address"],
    ["Query", "/invoices"],
  ]) {
    await open(page, view);
    await expect(page.locator(`.${view.toLowerCase()}-view`)).toContainText(text);
  }
  await page.getByLabel("SPARQL query").fill("SELECT (6 * 7 AS ?n) {");
  await page.keyboard.press("Enter");
  await page.keyboard.type("}");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("cell")).toHaveText(["42"]);

  await open(page, "Flows");
  await page.getByRole("link", { name: "New flow" }).click();
  const flow = { name: "Greet", steps: [{ op: "log", message: "Ahoy" }] };
  await page.getByLabel("The flow as JSON").fill(JSON.stringify(flow));
  await expect(page.locator(".gist")).toHaveText("Ahoy");
  await press(page, "Dry run");
  await expect(page.getByRole("list", { name: "Log" })).toContainText("Ahoy");
  expect(site.writes).toEqual([]);
});

test("Chat, Logins and Live work in Firefox", async ({ page, depot, serve }) => {
  const link = `<a href="/stock" style="position: fixed; inset: 0">Stock</a>`;
  depot.pages = { "/": titled("Depot", link), "/stock": titled("Stock", "<p>Nine lanterns") };
  await depot.crawl();
  const { url, urlWithToken } = await serve(depot.home);
  await page.goto(urlWithToken);
  await open(page, "Chat");
  await page.getByLabel("Message", { exact: true }).fill("lanterns");
  await page.keyboard.press("Enter");
  await expect(page.locator(".turn mark")).toHaveText("lanterns");

  await open(page, "Live");
  try {
    await press(page, "Start");
    const address = page.getByRole("region", { name: "Browser" }).getByLabel("Address");
    await expect(address).toHaveValue(depot.url);
    await page.getByAltText("The session's browser").click();
    await expect(address).toHaveValue(`${depot.url}stock`);
  } finally {
    await depot.shell("pwg session stop --all");
  }

  await page.goto(`${url}#/logins?url=${depot.url}`);
  await page.getByLabel("User name").fill("ada");
  await page.getByLabel("Password", { exact: true }).fill("low-water-77");
  await press(page, "Save login");
  await expect(page.getByRole("region", { name: depot.host })).toContainText("Saved.");
});
