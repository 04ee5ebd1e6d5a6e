// Ask, Explore and Graph: what they say when the site has changed, and the links that they keep.
import { startDepot, titled } from "./depot.mjs";
import { expect, test } from "./harness.mjs";

const PROFILE = "profile=clerk";

const form = (name) =>
  titled(name, `<form method="post"><label>Name <input name="name"></label><button>Save</button>`);
const list = (...links) =>
  titled(
    "Crates",
    `${links.join(" ")} <a href="/crates/fragile">Add fragile crate</a> <a href="/lost">Lost</a>
    <a href="/archive/old">Old crates</a> <table><tr><th>Crate<th>
    ${["Apples", "Pears", "Plums"].map((name) => `<tr><td>${name}<td><button>Delete</button>`).join("")}
    </table>`,
  );
const ADD = `<a href="/crates/new">Add crate</a>`;
const files = (...names) =>
  titled("Files", names.map((name) => `<a download href="/${name}.csv">${name}</a> `).join(""));
const pages = () => ({
  "/": titled("Depot", `<a href="/crates">Crates</a> <a href="/files">Files</a>`),
  "/crates": list(ADD),
  "/crates/new": form("Add crate"),
  "/crates/fragile": form("Add fragile crate"),
  "/files": files("April", "May", "June"),
  "/lost": 500,
});

let depot;
const crawl = () => depot.crawl(`--${PROFILE} --exclude '/archive/*'`);
const open = async (page, serve, place) =>
  page.goto(`${(await serve(depot.home)).url}#/${place}&${PROFILE}`);

test.beforeAll(async () => {
  depot = await startDepot(pages());
  await crawl();
});
test.beforeEach(() => void (depot.pages = pages()));
test.afterAll(() => depot.remove());

test("Show me warns of a control that has gone or been renamed, and makes no guide", async ({
  page,
  serve,
}) => {
  await open(page, serve, "ask?q=add crate");
  const warning = page.locator(".tour .callout.warn");
  for (const [link, said] of [
    ["", "Click Add crate: it is not on the page"],
    [ADD.replace("Add crate", "Register"), "Click Add crate: it is now called “Register”"],
  ]) {
    depot.pages["/crates"] = list(link);
    await page.getByRole("button", { name: "Show me" }).first().click();
    await expect(warning).toContainText(said);
    await expect(page.getByRole("button", { name: "Save as a guide" })).toBeHidden();
    await expect(page.getByRole("button", { name: "Copy steps" })).toBeDisabled();
  }

  const data = { host: depot.host, goal: "add crate", index: 0, steps: ["Click “Nothing”"] };
  const other = await page.request.post(new URL(`/app/show?${PROFILE}`, page.url()).href, { data });
  expect(await other.text()).toContain("no longer has this answer");
});

test("the command that writes is explained, has the profile, and runs", async ({ page, serve }) => {
  await open(page, serve, "ask?q=add crate");
  await expect(page.getByRole("article")).toContainText(
    "Also sends the form, which changes the site. First put each field's value after its =.",
  );
  await page.getByRole("button", { name: "Copy the command" }).nth(1).click();
  const line = await page.evaluate(() => navigator.clipboard.readText());
  expect(line).toMatch(/^pwg perform .*--profile=clerk .*--allow-submit$/);
  await depot.shell(line.replace("Name=", "Name=Figs"));
  expect(depot.requests).toContain("POST /crates/new name=Figs");
});

test("a match is kept in the URL, and On the map shows its form", async ({ page, serve }) => {
  await open(page, serve, "ask?q=add");
  const title = page.getByRole("article").getByRole("heading", { level: 2 });
  await page.locator(".rail").getByRole("button", { name: "Add fragile crate" }).click();
  await page.reload();
  await expect(title).toHaveText("Add fragile crate");
  await page.getByRole("link", { name: "On the map" }).click();
  await expect(page.locator(".panel h2")).toHaveText("Add fragile crate");
  await page.reload();
  await expect(page.locator(".panel h2")).toHaveText("Add fragile crate");
  await page.goBack();
  await expect(title).toHaveText("Add fragile crate");

  const [url] = page.url().split("&match=");
  await page.goto(`${url}&${PROFILE}&match=other`);
  await expect(page.locator(".split .callout.warn")).toContainText("no longer among the answers");
  await page.goto(`${url}&${PROFILE}&to=${depot.url}crates/9`);
  await expect(page.locator(".split .callout.warn")).toContainText("No match leads to /crates/9");
});

test("Skipped has failed pages, true counts and next steps, and keeps its place", async ({
  page,
  serve,
}) => {
  await open(page, serve, "explore?part=skipped");
  const group = (name) => page.locator(".picks").getByRole("button", { name });
  const [rows, advice] = [page.locator("tbody tr"), page.locator(".split .callout")];
  await expect(group("Failed")).toContainText("1 page");
  await expect(rows).toHaveText([/\/lost.*500.*\/crates/]);
  await group("Destructive").click();
  await expect(group("Destructive")).toContainText("3 controls");
  await expect(rows).toHaveText([/^Delete.*3$/]);
  await group("Excluded").click();
  await expect(advice).toContainText("change “Visit only” or “Never visit”");
  await page.reload();
  await expect(group("Excluded")).toHaveAttribute("aria-current", "true");
  await rows.getByRole("link", { name: "Old crates" }).click();
  await expect(page.getByRole("searchbox")).toHaveValue("Old crates");
  await page.goBack();
  await expect(rows).toHaveText([/^Old crates/]);

  await page.goto(`${page.url().split("#")[0]}#/explore?part=downloads&filter=csv&${PROFILE}`);
  await page.getByLabel("Filter downloads").fill("a csv");
  await page.getByRole("button", { name: "Control" }).dblclick();
  await page.reload();
  await expect(page.getByLabel("Filter downloads")).toHaveValue("a csv");
  await expect(rows).toHaveText([/^May/, /^April/]);
});

test("a link to the map keeps its group, its switches and its control", async ({ page, serve }) => {
  await open(page, serve, "graph?kind=download");
  const [title, panel] = [page.locator(".panel h2"), page.locator(".panel")];
  const links = {};
  for (const name of ["May", "April"]) {
    await page.locator(".bar.bottom").getByRole("button", { name: "Downloads" }).click();
    await page.reload();
    await expect(title).toHaveText("Downloads");
    await panel.getByRole("button", { name }).click();
    links[name] = page.url();
  }
  await page.goto(links.May.replace(/\bat=/, "group="));
  await page.getByLabel("Cross links").check();
  await page.reload();
  await expect(panel).toContainText("3 alike");
  await expect(page.getByLabel("Cross links")).toBeChecked();

  depot.pages["/files"] = files("January", "February", "March", "May", "June");
  await crawl();
  await page.goto(links.May);
  await expect(title).toHaveText("May");
  await page.goto(links.April);
  await expect(panel.getByRole("alert")).toContainText("is not on the map");
});
