// The Actions, Access and Guides views.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";

import { expect, inspect, saved, test } from "./harness.mjs";
import { MARKUP } from "./site.mjs";

const run = promisify(execFile);
const WRITING = ["--enable-flows", "--allow-writes"];
const MOORINGS = ["North quay", "South quay", "Old slip"];

/** A copy of the site's data folder, with the profile `clerk`, who starts at the moorings. */
let home;
/** The bodies of the forms that were sent, and what decides the answer to the next. */
let posted, reply;
/** Pages that are served in place of the site's own. */
let changed;

const mooring = (id, error = "") => `<h1>${MOORINGS[id - 1]}</h1><form method="post">
  <label>Keeper <input name="keeper" value="Ada" ${error && 'aria-invalid="true" aria-describedby="why"'}></label>
  ${error && `<p id="why" class="error">${error}</p>`}
  <label>Depth <input name="depth" type="number" step="any" value="2"></label>
  <label>Lit <input name="lit" type="checkbox"></label>
  <label>Gate code <input name="code" type="password"></label><button>Save</button></form>`;

function answer(request, response) {
  const send = (body, status = 200) =>
    response
      .writeHead(status, { "content-type": "text/html; charset=utf-8" })
      .end(`<!doctype html><title>Moorings</title>${body}`);
  const rows = MOORINGS.map((name, at) => `<tr><td><a href="/moorings/${at + 1}">${name}</a><td>2`);
  const list = `<h1>Moorings</h1><table><tr><th>Name<th>Depth${rows.join("")}</table>`;
  const [, id] = /^\/moorings\/([123])$/.exec(request.url) ?? [];
  if (request.url in changed) return send(changed[request.url]);
  if (request.url === "/moorings") return send(list);
  if (!id) return false;
  if (request.method === "GET") return send(mooring(id));
  return text(request).then(async (body) => {
    posted.push(`${id}: ${body}`);
    const { error, status } = (await reply) ?? {};
    if (error || status) send(error ? mooring(id, error) : "Broken", status);
    else response.writeHead(303, { location: "/moorings" }).end();
  });
}

test.beforeAll(async ({ site }) => {
  [home, changed, site.answer] = [mkdtempSync(join(tmpdir(), "pwg-app-")), {}, answer];
  cpSync(site.home, home, { recursive: true });
  const env = { ...process.env, PWG_HOME: home, HF_HUB_OFFLINE: "1" };
  await run("pwg", ["crawl", `${site.url}moorings`, "--profile=clerk", "--max-states=3"], { env });
});
test.beforeEach(() => void ([posted, reply, changed] = [[], null, {}]));
test.afterAll(({ site }) => {
  site.answer = null;
  rmSync(home, { recursive: true });
});

const button = (page, name) => page.getByRole("button", { name, exact: true });
const result = (page) => page.getByRole("region", { name: "Result" });

async function fitsPhone(page) {
  const wide = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.locator("main").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  await page.setViewportSize(wide);
}

/** Asks a server to run an action that writes, as the view does. */
async function addBoat(page, site, server, mode) {
  const path = `${server}app/sites/${site.host}/actions`;
  const { actions } = await (await page.request.get(path)).json();
  const { id } = actions.find(({ kind }) => kind === "create");
  return page.request.post(`${path}/${id}`, { data: { mode, values: { name: "Tern" } } });
}

async function send(page) {
  await button(page, "Send…").click();
  await button(page, "Send now").click();
}

test("actions are filtered and chosen in the URL, and only a dry run needs no flag", async ({
  page,
  site,
  serve,
}) => {
  const { url } = await serve(home);
  await page.goto(`${url}#/actions`);
  const links = page.getByRole("navigation", { name: "Actions" }).getByRole("link");
  await page.getByLabel("Filter actions").fill("skipper");
  await expect(links).toHaveText([/<img.* Create$/]);
  await links.click();
  await expect(page.locator("form option").first()).toHaveAttribute("value", `Oak ${MARKUP}`);
  await page.reload();
  await expect(page.getByLabel("Filter actions")).toHaveValue("skipper");
  await expect(page.locator("form .command")).toHaveText(`pwg serve ${WRITING.join(" ")}`);
  await expect(button(page, "Fill without sending")).toBeDisabled();
  await expect(button(page, "Send…")).toBeDisabled();
  await page.getByLabel("Name").fill("Tern");
  await page.keyboard.press("Enter");
  await expect(result(page)).toContainText("A dry run. No browser was opened.");
  await expect(result(page).getByRole("listitem")).toContainText(["Fill Name", "Submit with Save"]);
  await inspect(page);
  await fitsPhone(page);

  expect((await addBoat(page, site, url, "run")).status()).toBe(403);
  const failure = { status: "login_needed", error: "no login", hint: "Run `pwg login URL` again." };
  await page.route("**/app/sites/*/actions/*", (it) => it.fulfill({ status: 422, json: failure }));
  await button(page, "Dry run").click();
  await expect(result(page)).toContainText("Sign in again under Logins.");
  await page.unroute("**/app/sites/*/actions/*");
  await page.goBack();
  await expect(page.getByText("Choose an action")).toBeVisible();
  await expect(links).toHaveCount(1);
  await page.goto(`${url}#/actions?action=gone`);
  await expect(page.getByRole("alert")).toContainText("The latest crawl has no action “gone”");
});

test("a list comes as a table, and a download as a file", async ({ page, site, serve }) => {
  const { url, urlWithToken } = await serve(home, "--enable-flows");
  const refusal = await (await addBoat(page, site, url, "send")).json();
  expect(refusal.failure.status).toBe("forbidden");
  await page.goto(urlWithToken);
  await page.getByRole("link", { name: "Actions" }).click();
  await page.getByLabel("Kind of action").selectOption("list");
  await page.getByRole("navigation", { name: "Actions" }).getByRole("link").click();
  await page.getByLabel("Most rows").fill("2");
  await button(page, "Run").click();
  await expect(result(page).getByRole("cell")).toHaveText([
    `Kittiwake ${MARKUP}`,
    "4",
    "Puffin",
    "7",
  ]);
  await button(page, "Next rows").click();
  await expect(result(page).getByRole("cell")).toHaveText(["Shearwater", "9"]);

  await page.getByLabel("Kind of action").selectOption("download");
  await page.getByRole("link", { name: "June" }).click();
  await expect(page.getByRole("heading", { name: "June" })).toBeVisible();
  // The button below would not find a file in any other folder.
  await expect(page.locator(".action-form input")).toHaveCount(0);
  await button(page, "Run").click();
  expect(await saved(page, button(page, "Save june.csv"))).toBe("/june.csv");
  expect((await page.request.get(`${url}app/downloads/june.csv`)).status()).toBe(401);
  const headers = { authorization: `Bearer ${urlWithToken.split("#token=")[1]}` };
  const outside = await page.request.get(`${url}app/downloads/..%2Fsecrets.json`, { headers });
  expect(outside.status()).toBe(404);
});

test("a send is deliberate, happens once, and says what came of it", async ({ page, serve }) => {
  await page.goto(`${(await serve(home, ...WRITING)).url}#/actions?profile=clerk&kind=edit`);
  await page.getByRole("navigation", { name: "Actions" }).getByRole("link").click();
  await expect(page.locator("datalist option")).toHaveCount(3);
  await page.getByLabel("Which mooring").fill("Old slip");
  await page.getByLabel("Depth").fill("1.10");
  await page.getByLabel("Lit").selectOption("Yes");
  await page.getByLabel("Gate code").fill("tide-4471");
  await button(page, "Fill without sending").click();
  await expect(result(page)).toContainText("Nothing was sent");
  await expect(result(page)).toContainText("It needs “Send”");

  await button(page, "Send…").focus();
  for (const key of ["Enter", "Enter", "Space", "Space", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("dialog")).toContainText("as clerk");
  await expect(page.getByRole("definition")).toHaveText(["Old slip", "1.10", "Yes", "••••••••"]);
  expect(posted).toEqual([]);
  await button(page, "Send now").press("Enter");
  await expect(result(page).locator(".callout.good")).toContainText("Submitted");
  for (const key of ["Space", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await button(page, "Send…").click();
  await expect(page.getByRole("dialog")).toContainText("You have sent these same values already");
  expect(posted).toEqual(["3: keeper=Ada&depth=1.10&lit=on&code=tide-4471"]);

  reply = { error: "No such keeper" };
  await button(page, "Send now").click();
  await expect(result(page).locator(".callout.bad")).toContainText("RefusedKeeper: No such keeper");
  await expect(page.getByLabel("Keeper")).toHaveAttribute("aria-invalid", "true");

  await page.getByLabel("Which mooring").fill("/elsewhere/9");
  await send(page);
  await expect(result(page)).toContainText("Nothing was sent");
  await expect(result(page)).toContainText("Name the record with “Which mooring”");
});

test("a send outlasts its view, and a reload leaves a warning", async ({ page, serve }) => {
  await page.goto(`${(await serve(home, ...WRITING)).url}#/actions?profile=clerk&kind=edit`);
  await page.getByRole("navigation", { name: "Actions" }).getByRole("link").click();
  await page.getByLabel("Which mooring").fill("2");
  let release;
  reply = new Promise((resolve) => (release = resolve));
  await send(page);
  await page.getByRole("link", { name: "Explore" }).click();
  await expect(page.getByRole("heading", { name: "Explore" })).toBeVisible();
  release({ status: 500 });
  await expect(page.locator(".work-notices")).toContainText("Not sure whether it went through");
  await page.locator(".work-notices").getByRole("link").click();
  await expect(result(page)).toContainText("Requests sent: POST /moorings/2");
  await expect(page.locator(".work-notices")).toBeEmpty();

  // This send is never answered.
  let isSent = false;
  await page.route("**/app/sites/*/actions/*", () => (isSent = true), { times: 1 });
  await send(page);
  await expect.poll(() => isSent).toBe(true);
  const asked = page.waitForEvent("dialog").then((it) => it.accept().then(() => it.type()));
  await page.reload();
  expect(await asked).toBe("beforeunload");
  await expect(page.getByText("No answer had come when the page was closed")).toBeVisible();
  await button(page, "I have checked").click();
  await page.reload();
  await expect(button(page, "Send…")).toBeVisible();
  await expect(page.getByText("No answer had come")).toHaveCount(0);
});

test("access compares the profiles, and the probe needs the token", async ({
  page,
  site,
  serve,
}) => {
  const { url, urlWithToken } = await serve(home);
  await page.goto(`${url}#/access?q=invoices`);
  await expect(
    page.getByText("The crawl as “clerk” is not complete (cut at 3 screens)"),
  ).toBeVisible();
  const invoices = page.getByRole("row").nth(1).getByRole("cell");
  await expect(page.getByRole("columnheader")).toHaveText(["Page or action", "clerk", "default"]);
  await expect(invoices).toHaveText(["Unknown", "Yes"]);
  expect(await saved(page, button(page, "Save all as CSV"))).toContain("/boats,,unknown,yes\n");
  expect((await page.request.post(`${url}app/sites/${site.host}/access/probe`)).status()).toBe(401);

  await page.getByText("Probe", { exact: true }).click();
  await page.getByLabel("Token").fill(urlWithToken);
  await button(page, "Open").click();
  await button(page, "Probe").click();
  await expect(page.getByRole("alert")).toContainText("clerk opens /invoices, although nothing");
  await expect(invoices).toHaveText(["Unlinked", "Yes"]);
  expect(await saved(page, button(page, "Save all as CSV"))).toContain("/boats,,unlinked,yes\n");
  await page.getByLabel("Filter pages and actions").fill("");
  await inspect(page);
  await fitsPhone(page);

  // The two profiles have no page in common, so these rows are made up.
  const row = (page, clerk) => ({
    page,
    kind: "page",
    name: "",
    access: { clerk, default: "yes" },
  });
  await page.route("**/access", async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: { ...json, rows: [row("/same", "yes"), row("/other", "no")] } });
  });
  await page.reload();
  await expect(page.getByRole("rowheader")).toHaveText(["/same", "/other"]);
  await page.getByLabel("Only differences").check();
  await page.reload();
  await expect(page.getByRole("rowheader")).toHaveText(["/other"]);
});

test("guides are built, read, checked and saved, for each profile", async ({
  page,
  site,
  serve,
}) => {
  const { url, urlWithToken } = await serve(home);
  await page.goto(urlWithToken);
  await page.getByRole("link", { name: "Guides" }).click();
  await page.getByLabel("Goals").fill("add a boat\n\nindex\n");
  await page.getByLabel("Filter actions").fill("june");
  await button(page, "Select all").click();
  await page.getByLabel("Address for readers").fill("ftp://boats.example");
  await button(page, "Build 3 articles").click();
  await expect(page.getByRole("alert")).toContainText("The address for readers cannot be used");
  await page.getByLabel("Address for readers").fill("https://boats.example");
  const hasLeft = page.getByRole("heading", { name: "Explore" });
  await page.route("**/guides/build", (route) => hasLeft.waitFor().then(() => route.continue()));
  await button(page, "Build 3 articles").click();
  await page.getByRole("link", { name: "Explore" }).click();
  await expect(page.locator(".work-notices")).toContainText("Built 2 of 3 articles");
  await page.locator(".work-notices").getByRole("link").click();
  await expect(page.getByRole("alert")).toHaveText("Built 2 of 3 articles");
  const entries = page.locator(".guide-list > li");
  await expect(entries.locator(".badge")).toHaveText(["Built", "Failed", "Built"]);
  await fitsPhone(page);

  await page.getByRole("link", { name: "Add a boat" }).click();
  const article = page.getByRole("article");
  await expect(article).toContainText(`Click Boats ${MARKUP}.`);
  await expect(article.getByRole("link")).toHaveAttribute("href", "https://boats.example/");
  const widths = (all) =>
    Promise.all(all.map((it) => it.decode().then(() => it.naturalWidth > 50)));
  expect(await article.getByRole("img").evaluateAll(widths)).toEqual([true, true, true]);
  await inspect(page);
  await fitsPhone(page);
  await page.goBack();

  changed["/boats/new"] = `<h1>Add boat</h1><form method="post">
    <label>Name <input name="name" required></label><button>Launch</button></form>`;
  await button(page, "Check").click();
  await expect(page.getByRole("alert")).toHaveText("Checked 2 articles: 1 stale");
  await page.reload();
  await expect(entries.locator(".badge")).toHaveText(["Stale", "Failed", "Still true"]);
  await expect(entries.first()).toContainText("Its form is not at /boats/new");

  await entries.last().getByRole("button", { name: "Remove" }).click();
  await expect(entries).toHaveCount(2);
  const zip = await saved(page, button(page, "Save as ZIP"));
  for (const name of ["html/index.html", "html/images/add-a-boat/step-3.png", "add-a-boat.md"]) {
    expect(zip).toContain(name);
  }
  expect(zip).not.toMatch(/routes\.json|june/);
  const folder = join(home, "sites", site.host.replace(":", "+"), "guides");
  expect(existsSync(join(folder, "routes.json"))).toBe(true);
  const guides = `app/sites/${site.host}/guides`;
  const clerks = await page.request.get(`${url}${guides}?profile=clerk`);
  expect((await clerks.json()).articles).toEqual([]);
  for (const task of ["build", "check", "articles/add-a-boat/remove"]) {
    expect((await page.request.post(`${url}${guides}/${task}`)).status()).toBe(401);
  }
});

test("one profile is no table, and --disable-show turns off guides and the probe", async ({
  page,
  site,
  serve,
}) => {
  const { url, urlWithToken } = await serve(site.home, "--disable-show");
  await page.goto(urlWithToken);
  await page.getByRole("link", { name: "Access" }).click();
  const forSecondProfile = page.getByRole("link", { name: "Add a login" });
  await expect(forSecondProfile).toHaveAttribute("href", /^#\/logins/);
  await page.getByRole("link", { name: "Guides" }).click();
  await expect(page.getByText("start it again without --disable-show")).toBeVisible();
  await expect(page.getByLabel("Goals")).toHaveCount(0);
  const headers = { authorization: `Bearer ${urlWithToken.split("#token=")[1]}` };
  const data = { articles: [{ goal: "add a boat" }] };
  for (const task of ["guides/build", "guides/check", "access/probe"]) {
    const response = await page.request.post(`${url}app/sites/${site.host}/${task}`, {
      headers,
      data,
    });
    expect(response.status()).toBe(403);
  }
});
