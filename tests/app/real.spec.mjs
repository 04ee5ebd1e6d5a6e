// A first use of the app, on the audit's Django admin. DJANGO_ADMIN_URL names that site's index.
import { expect, saved, test } from "./harness.mjs";

test("from an empty data folder: a login, a crawl, Show me and a flow", async ({ page, serve }) => {
  const start = process.env.DJANGO_ADMIN_URL;
  expect(start, "DJANGO_ADMIN_URL is set").toBeTruthy();
  const button = (name) => page.getByRole("button", { name, exact: true });
  const follow = (name) => page.getByRole("link", { name, exact: true }).click();
  const type = (label, text) => page.getByLabel(label, { exact: true }).fill(text);
  await page.goto((await serve(null, "--enable-crawl", "--enable-flows")).urlWithToken);

  await test.step("save the login and test it", async () => {
    await follow("Logins");
    await type("Start address", start);
    await type("User name", "admin");
    await type("Password", "audit-pass-1");
    await button("Save login").click();
    await button("Test login").click();
    await expect(page.locator(".callout.good")).toContainText("Signed in.");
  });

  await test.step("crawl a few screens", async () => {
    await follow("Crawl this site");
    await page.getByText("Limits and login").click();
    await type("Most clicks from the start", "1");
    await type("Visit only", "*/publisher/*\n*/coupon/*\n*/customer/*");
    await button("Start crawl").click();
    const card = page.getByRole("region", { name: new URL(start).host });
    await expect(card.getByRole("link", { name: "Explore" })).toBeVisible();
    await expect(card.getByRole("progressbar")).toHaveCount(0);
    await expect(card).not.toContainText("asks for a login");
    await follow("Ask it");
  });

  await test.step("Show me walks to a form behind the login", async () => {
    await page.getByRole("searchbox").fill("add a publisher");
    const answer = page.getByRole("article");
    await expect(answer.getByRole("rowheader")).toContainText(["Name", "City"]);
    await button("Show me").click();
    await expect(answer.getByText("Nothing was filled in or sent")).toBeVisible();
    await expect(answer.locator(".strip button")).toHaveCount(2);
    await expect(answer.locator(".tour .callout:is(.warn, .bad)")).toHaveCount(0);
  });

  await test.step("a flow reads rows", async () => {
    const steps = [
      { op: "goto", url: `${start}shop/publisher/` },
      { op: "collect", into: "publishers", selector: "#result_list" },
    ];
    await follow("Flows");
    await follow("New flow");
    await type("The flow as JSON", JSON.stringify({ name: "publishers", steps }));
    await page.getByLabel("Dry run").uncheck();
    await button("Run").click();
    const { publishers } = JSON.parse(await saved(page, button("Save the collected rows")));
    await expect(page.locator(".ending .badge")).toHaveText("Done");
    expect(publishers.map(({ cells }) => cells.filter(Boolean))).toEqual([
      ["Tin Lantern", "Ghent"],
      ["Saltmarsh Books", "Cork"],
      ["Heron Press", "Leeds"],
    ]);
  });
});
