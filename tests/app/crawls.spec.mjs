// Repeating, resuming, finding and stopping crawls.
import { test, titled } from "./depot.mjs";
import { expect, inspect } from "./harness.mjs";

const card = (page, name) => page.getByRole("region", { name, exact: true });
const screensIn = (card) => card.locator(".tiles dd").first();
const press = (parent, name) => parent.getByRole("button", { name, exact: true }).click();

test("Crawl again keeps the last crawl's scope, and names what the form lacks", async ({
  page,
  depot,
  serve,
}) => {
  depot.pages = {
    "/": titled("Depot", `<a href="/stock">Stock</a> <a href="/archive/old">Old stock</a>`),
    "/stock": titled("Stock"),
    "/archive/old": titled("Old stock"),
  };
  await depot.crawl("--exclude '/archive/*' --max-depth 4 --nav-only");
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(`${(await serve(depot.home, "--enable-crawl")).url}#/crawl`);
  await expect(page.getByRole("button", { name: "Crawl again" })).toBeInViewport();
  await press(page, "Crawl again");
  await expect(page.getByLabel("Never visit")).toHaveValue("/archive/*");
  await expect(page.getByLabel("Most clicks from the start")).toHaveValue("4");
  await expect(page.locator("form .callout")).toContainText("--nav-only");
  await press(page, "Start crawl");
  await expect(card(page, depot.host).getByRole("status")).toHaveText("Complete");
  await expect(page.locator("form .callout")).toHaveCount(0);
  expect(depot.requests.filter((line) => line === "GET /stock").length).toBeGreaterThan(1);
  expect(depot.requests).not.toContain("GET /archive/old");

  // A typed address gets the scope too, unless the user has given another.
  await page.reload();
  await page.getByLabel("Start address").fill(depot.host);
  await expect(page.getByLabel("Never visit")).toHaveValue("/archive/*");
  await page.getByLabel("Never visit").fill("");
  await press(page, "Use its settings");
  await expect(page.getByLabel("Never visit")).toHaveValue("/archive/*");
});

test("every running crawl has a card with Stop, also after the server restarts", async ({
  page,
  depot,
  serve,
}) => {
  const { url, server } = await serve(depot.home, "--enable-crawl");
  const link = `${url}#/crawl?url=${depot.url}aisle-1`;
  const cards = [card(page, depot.host), card(page, `${depot.host} clerk`)];
  for (const [at, profile] of ["", "clerk"].entries()) {
    await page.goto(`${link}&profile=${profile}`);
    await expect(page.locator("form").getByLabel("Profile")).toHaveValue(profile);
    await press(page, "Start crawl");
    await expect(screensIn(cards[at])).toHaveText(/^[1-9]/);
  }
  server.kill();
  await expect(page.getByRole("alert")).toContainText("The server does not answer");

  // Another port is another origin, so the page remembers nothing.
  await page.goto(`${(await serve(depot.home, "--enable-crawl")).url}#/crawl`);
  for (const one of cards) await press(one, "Stop");
  for (const one of cards) await expect(one.getByRole("status")).toHaveText("Stopped");
  await expect(cards[1].getByRole("link", { name: "Ask it" })).toHaveAttribute("href", /=clerk/);
});

test("a stopped or failed crawl says which graph is in use, and is resumed", async ({
  page,
  depot,
  serve,
}) => {
  await depot.crawl("--max-states 2", "aisle-1");
  await page.goto(`${(await serve(depot.home, "--enable-crawl")).url}#/crawl?url=${depot.host}`);
  await expect(page.getByLabel("Start address")).toHaveValue(`${depot.url}aisle-1`);
  const [crawl, row] = [card(page, depot.host), page.getByRole("row").nth(1)];
  await press(page, "Crawl again");
  await page.getByLabel("Most screens").fill("");
  await press(page, "Start crawl");
  await expect(screensIn(crawl)).toHaveText(/^([3-9]|\d\d+)$/);
  await press(crawl, "Stop");
  await expect(crawl.getByRole("status")).toHaveText("Stopped");
  const found = Number(await screensIn(crawl).textContent());
  await expect(crawl).toContainText(
    `with 2 screens. The unfinished crawl, with ${found} screens, is not in use.`,
  );
  await expect(row.getByRole("cell")).toContainText([
    "Cut at 2 screens",
    /^2$/,
    `Stopped at ${found} screens`,
  ]);
  await inspect(page);

  await page.reload();
  await press(page, "Crawl again");
  await expect(page.getByRole("button", { name: "Start crawl" })).toBeDisabled();
  await expect(page.getByRole("button", { name: "Start over" })).toBeVisible();
  depot.requests = [];
  await press(page.locator("form"), "Resume");
  await expect.poll(() => depot.requests).toContain(`GET /aisle-${found + 2}`);
  expect(depot.requests).not.toContain("GET /aisle-2");

  depot.goDown();
  await expect(crawl.getByRole("status")).toHaveText("Failed");
  await expect(crawl.getByRole("alert")).toContainText("When it is back, press “Resume”.");
  const [, kept] = /Stopped at (\d+)/.exec(await row.textContent());
  expect(Number(kept)).toBeGreaterThan(found);
  await expect(crawl).toContainText(`with 2 screens. The unfinished crawl, with ${kept} screens`);
});

test("a crawl in a terminal has a card, and once killed can be resumed", async ({
  page,
  depot,
  serve,
}) => {
  const running = depot.shell(`exec pwg crawl ${depot.url}aisle-1`);
  await expect.poll(() => depot.requests).toContain("GET /aisle-3");
  await page.goto(`${(await serve(depot.home, "--enable-crawl")).url}#/crawl`);
  await expect(card(page, depot.host)).toContainText("It was started in a terminal");
  running.child.kill("SIGKILL");
  await expect(running).rejects.toThrow();
  await expect(page.getByRole("row").nth(1)).toContainText(/Resume.*Stopped/);
  await expect(card(page, depot.host)).toHaveCount(0);
});

test("a crawl that needs a login is no success, and links to Logins", async ({
  page,
  depot,
  serve,
}) => {
  const report = { start: depot.url, complete: true, needs_login: true, states: 1 };
  const job = { job: "j1", host: depot.host };
  await page.route("**/api/crawl", (route) => route.fulfill({ json: job }));
  await page.route("**/api/job_status", (route) =>
    route.fulfill({ json: { ...job, status: "ok", report } }),
  );
  await page.goto(`${(await serve(null, "--enable-crawl")).url}#/crawl?url=${depot.url}`);
  await page.locator("form").getByLabel("Profile").fill("clerk");
  await press(page, "Start crawl");
  await expect(card(page, `${depot.host} clerk`).locator(".badge.warn")).toHaveText(
    "Needs a login",
  );
  await expect(page.getByRole("link", { name: "Set up a login" })).toHaveAttribute(
    "href",
    `#/logins?${new URLSearchParams({ url: depot.url, profile: "clerk" })}`,
  );
});

test("the server's messages name fields, and leave a page's text alone", async ({
  page,
  serve,
}) => {
  const same = [
    "Click “Pass --exclude” failed",
    "cannot open http://a.test/?max_states=1 or /x/no_session",
    "unknown field `include`",
    "run `pwg crawl URL --exclude x`",
  ];
  const pairs = [
    ["leave it out with --exclude.", "leave it out with “Never visit”."],
    ["leave it out with `exclude`.", "leave it out with “Never visit”."],
    ["max_states must be 1 or more", "“Most screens” must be 1 or more"],
    ["it is incomplete (hit-max-states(80)), so", "it is incomplete (cut at 80 screens), so"],
    ["it is incomplete (hit-rows-per-list(1)), so", "it is incomplete (cut at 1 row a list), so"],
    ["it is incomplete (signed-out), so", "it is incomplete (signed out), so"],
    [
      "Run `pwg login` again, or crawl with `no_session`.",
      "Sign in again under Logins, or crawl with “Go as a visitor”.",
    ],
    ["If so, add --ignore-robots.", "If so, crawl it in a terminal with `--ignore-robots`."],
    ...same.map((text) => [text, text]),
  ];
  await page.goto((await serve(null)).url);
  const worded = await page.evaluate(async (pairs) => {
    const { inAppTerms } = await import("/assets/advice.js");
    return pairs.map(([text]) => [text, inAppTerms(text)]);
  }, pairs);
  expect(worded).toEqual(pairs);
});
