// The main views in the installed Firefox, which Playwright drives by WebDriver BiDi.
import { expect, test } from "./harness.mjs";
import { installed } from "./playwright.config.mjs";

test.use({
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: { executablePath: installed("firefox", "firefox-esr") },
  permissions: [],
});

test("the main views work in Firefox", async ({ page, site, serve }) => {
  await page.goto((await serve(site.home, "--enable-crawl", "--enable-flows")).urlWithToken);
  expect(await page.evaluate("navigator.userAgent")).toContain("Firefox");
  const open = (name) => page.locator(".side").getByRole("link", { name, exact: true }).click();
  await page.getByRole("searchbox").fill("add a boat");
  await page.getByRole("button", { name: "Show me", exact: true }).click();
  await expect(page.getByText("Nothing was filled in or sent")).toBeVisible();

  for (const [view, text] of [
    ["Actions", "Add boat"],
    ["Graph", "Boats"],
    ["Explore", "Add boat"],
    ["Changes", "Skipper"],
    ["Crawl", "Start address"],
    ["Query", "/invoices"],
  ]) {
    await open(view);
    await expect(page.locator(`.view.${view.toLowerCase()}`)).toContainText(text);
  }
  await page.getByLabel("SPARQL query").fill("SELECT (6 * 7 AS ?n) {");
  await page.keyboard.press("Enter");
  await page.keyboard.type("}");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("cell")).toHaveText("42");
  expect(site.writes).toEqual([]);
});
