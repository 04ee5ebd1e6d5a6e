// What Flows keeps: a flow's id, its runs and files, typed text, a run, and the chosen place.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

import { test as base, expect, inspect } from "./harness.mjs";

const exec = promisify(execFile);
const LOG = [{ op: "log", message: "Hello" }];

/** A site with a file, a form, a list that has no end, and a file that comes when it is released. */
async function startOffice() {
  const office = { posts: [] };
  const released = new Promise((resolve) => (office.release = resolve));
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://office");
    if (request.method === "POST") office.posts.push((await request.toArray()).join(""));
    if (pathname === "/slow.csv") await released;
    if (pathname.endsWith(".csv")) return response.setHeader("content-type", "text/csv").end("a,b");
    const number = Number(searchParams.get("page"));
    const form = `<form method="post" action="/sent"><label>Price <input name="price"></label>
      <label>Serial <input name="serial"></label><button>Save</button></form>`;
    const list = `<ul><li>Row ${number}a<li>Row ${number}b</ul>
      <a rel="next" href="/?page=${number + 1}">Next</a>`;
    const body = { "/": list, "/form": form }[pathname] ?? "Saved";
    response.setHeader("content-type", "text/html").end(`<title>Office</title>${body}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return Object.assign(office, { url: `http://127.0.0.1:${server.address().port}`, close });
}

const controls = (page) => ({
  json: page.getByLabel("The flow as JSON"),
  name: page.getByLabel("Name", { exact: true }).first(),
  ending: page.locator(".ending .badge"),
  log: page.getByRole("list", { name: "Log" }),
  button: (name) => page.getByRole("button", { name, exact: true }),
  link: (name) => page.getByRole("main").getByRole("link", { name, exact: true }),
  title: (name) => page.getByRole("heading", { name, exact: true, level: 1 }),
});

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from it.
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "pwg-flows-"));
    await use(folder);
    rmSync(folder, { recursive: true, maxRetries: 3 });
  },
  /** A server on an empty data folder, a site, and ways to use both. */
  app: async ({ folder, page, serve }, use) => {
    const [home, office] = [join(folder, "home"), await startOffice()];
    const { url } = await serve(home, "--enable-flows", "--allow-writes");
    const { json, button } = controls(page);
    const write = (path, value) => {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), typeof value === "string" ? value : JSON.stringify(value));
    };
    await use({
      ...{ url, home, office, write, ...controls(page) },
      get: async (path) => (await page.request.get(`${url}app/${path}`)).json(),
      save: async (doc) =>
        (await (await page.request.post(`${url}app/flows`, { data: { doc } })).json()).id,
      /** Runs a saved flow by its name, or a document, on the command line. */
      pwg: async (flow) => {
        if (typeof flow !== "string") write("flow.json", flow);
        const file = typeof flow === "string" ? flow : join(home, "flow.json");
        const env = { ...process.env, PWG_HOME: home };
        return JSON.parse((await exec("pwg", ["flow", "run", file, "--json"], { env })).stdout);
      },
      draft: async (doc) => {
        await page.goto(`${url}#/flows?draft=1`);
        await json.fill(typeof doc === "string" ? doc : JSON.stringify(doc));
      },
      run: async () => {
        await page.getByLabel("Dry run").uncheck();
        await button("Run").click();
      },
    });
    office.close();
  },
});

test("runs and files follow a draft that is named and a flow that is renamed", async ({
  page,
  app,
}) => {
  const steps = [{ op: "download", href: `${app.office.url}/a.csv` }];
  await app.draft({ name: "New flow", steps });
  await app.run();
  await expect(app.ending).toHaveText("Done");
  await expect(app.link("Files")).toBeVisible();
  for (const name of ["Bills", "Счета"]) {
    await app.name.fill(name);
    await app.button("Save").click();
    await expect(app.title(name)).toBeVisible();
  }
  const { saved, unsaved } = await app.get("flows");
  expect([saved.map(({ name }) => name), unsaved]).toEqual([["Счета"], []]);
  const { id } = saved[0];
  expect(await app.pwg("Счета")).toMatchObject({ scope: id, artifacts: [{ status: "dupe" }] });
  for (const name of ["Счета", "Bills"]) {
    expect((await app.pwg({ name, steps: LOG })).scope).toBe(id);
  }
  await app.json.fill(JSON.stringify({ name: "Not saved yet", steps: LOG }));
  await app.run();
  await expect(app.log).toContainText("Hello");
  await expect(app.ending).toHaveText("Done");
  await app.link("Runs").click();
  await expect(page.locator("tbody tr")).toHaveCount(5);

  await app.draft({ name: "New flow", steps: LOG });
  await app.run();
  await expect(app.ending).toHaveText("Done");
  await app.link("Runs").click();
  await expect(page.locator("tbody tr")).toHaveCount(1);
});

test("names that differ have their own ids, in the app and on the command line", async ({
  app,
}) => {
  const names = ["Счета 2024", "Акты 2024", "2024", "a b", "a/b", "請求書", "領収書"];
  const first = (await app.pwg({ name: "Отчёты 2024", steps: LOG })).scope;
  const ids = [];
  for (const name of names) ids.push(await app.save({ name, steps: LOG }));
  expect(new Set([first, ...ids]).size).toBe(names.length + 1);
  for (const [at, name] of names.slice(0, 3).entries()) {
    expect(await app.pwg(name)).toMatchObject({ flow: name, scope: ids[at] });
    expect(await app.get(`flows/${ids[at]}/runs`)).toMatchObject([{ flow: name }]);
  }
  expect(await app.save({ name: "Отчёты 2024".normalize("NFD"), steps: LOG })).toBe(first);
});

test("a released data folder stays connected, and names that shared an id are parted", async ({
  folder,
  app,
}) => {
  const archive = new URL("../../fixtures/stores/format-1.tar.gz", import.meta.url).pathname;
  await exec("tar", ["xzf", archive, "-C", folder, "home/flows", "home/runs", "home/artifacts"]);
  const [[run], files] = [await app.get("flows/loans/runs"), await app.get("flows/loans/files")];
  // A release gave each of these names the id `loans`.
  const cut = { op: "paginate", status: "ok", step: "steps[1]", message: "", pages: 25 };
  const steps = [{ ...cut, reason: "max_pages was reached, and there are more" }];
  app.write("runs/loans/r1.json", { ...run, id: "r1", flow: "Мои loans", steps });
  const { scope } = await app.pwg({ name: "Мои loans", steps: LOG });
  expect(await app.get(`flows/${scope}/runs`)).toMatchObject([
    { warnings: [] },
    { id: "r1", warnings: [expect.stringContaining("goes on after 25 pages")] },
  ]);
  expect(await app.get(`flows/${scope}/files`)).toMatchObject([{ sha256: files[0].sha256 }]);
  expect(await app.get("flows/loans/runs")).toEqual([run]);
  expect(await app.pwg({ name: "loans", steps: LOG })).toMatchObject({ scope: "loans" });
  const stranger = await app.pwg({ name: "Чужие loans", steps: LOG });
  expect(await app.get(`flows/${stranger.scope}/files`)).toEqual([]);
});

test("a flow that takes the name of an unsaved one knows that one's files", async ({
  page,
  app,
}) => {
  app.write("artifacts/Bills/ledger.jsonl", { sha256: "ab", name: "a.csv", path: "/old/ab.csv" });
  app.write("artifacts/Bills/files/ab.csv", "a,b");
  const id = await app.save({ name: "Trial", steps: LOG });
  const data = { doc: { name: "Bills", steps: LOG }, replaces: id };
  expect((await page.request.post(`${app.url}app/flows`, { data })).ok()).toBe(true);
  expect(await (await page.request.get(`${app.url}app/flows/${id}/files/ab`)).text()).toBe("a,b");

  const stray = { doc: { name: "Loans", steps: LOG }, replaces: "no-such-flow" };
  const saved = await page.request.post(`${app.url}app/flows`, { data: stray });
  expect((await saved.json()).id).toBe("Loans");
});

test("numbers are sent as typed, once, and a skipped submit is no success", async ({
  page,
  app,
}) => {
  const steps = [
    { op: "set", var: "price", value: "" },
    { op: "set", var: "serial", value: "SERIAL" },
    { op: "goto", url: `${app.office.url}/form` },
    { op: "fill", label: "Price", value: "${price}" },
    { op: "fill", label: "Serial", value: "${serial}" },
    { op: "click", text: "Save" },
  ];
  const doc = JSON.stringify({ name: "Order", capabilities: { allow_submit: true }, steps });
  await app.draft(doc.replace('"SERIAL"', "12345678901234567"));
  await page.locator(".toggle").first().click();
  for (const value of ["12345678901234567", "null", '"a"', "[1, 2]", "1.10"]) {
    await page.getByLabel("Value (required)").first().fill(value);
    expect(JSON.parse(await app.json.inputValue()).steps[0].value).toBe(value);
  }
  await app.run();
  await expect(app.ending).toHaveText("1 step skipped");
  await expect(app.ending).toHaveClass(/warn/);
  await expect(page.locator(".callout.warn")).toContainText(/Step 6 was.*“Allow submitting” was/);

  await page.getByLabel("Allow submitting").check();
  await app.button("Run").press("Space");
  await expect(app.ending).toHaveText("Done");
  await expect(page.getByLabel("Allow submitting")).not.toBeChecked();
  for (const key of ["Space", "Enter"]) await page.keyboard.press(key);
  await expect(app.log).toBeFocused();
  await expect(app.button("Stop")).toBeHidden();
  expect(app.office.posts).toEqual(["price=1.10&serial=12345678901234567"]);
});

test("a run goes on through Save, its tabs and other views, and warns of a cut list", async ({
  page,
  app,
}) => {
  const steps = [
    { op: "goto", url: app.office.url },
    { op: "download", href: "/slow.csv" },
    { op: "paginate", max_pages: 2, body: LOG },
  ];
  await app.draft({ name: "Slow", steps });
  await app.run();
  await expect(app.log).toContainText(app.office.url);
  await app.button("Save").click();
  await expect(app.title("Slow")).toBeVisible();
  await expect(app.ending).toHaveText("Running");
  await app.link("Files").click();
  await expect(page.getByText("This flow is running")).toBeVisible();
  await page.evaluate("location.hash = '#/query'");
  await expect(app.title("Query")).toBeVisible();

  const asked = page.waitForEvent("dialog");
  await page.evaluate("setTimeout(() => location.reload())");
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
  await page.goBack();
  await app.link("Runs").click();
  await expect(page.getByText("No runs yet")).toBeVisible();
  app.office.release();
  await expect(page.locator("tbody tr")).toHaveText(/Done, with warnings/);
  await expect(app.log).toContainText("slow.csv");
  await expect(page.locator(".callout.warn")).toHaveText(
    "Step 3: the list goes on after 2 pages; raise “Most pages”",
  );
});

test("a run that ends in another view leaves a notice that leads to it", async ({ page, app }) => {
  const steps = [...LOG, { op: "download", href: `${app.office.url}/slow.csv` }];
  const notice = page.locator(".work-notices .callout");
  await app.draft({ name: "Slow", steps });
  await app.run();
  await app.link("All flows").click();
  await expect(app.title("Flows")).toBeVisible();
  app.office.release();
  await expect(notice).toContainText("Done");
  await notice.getByRole("link", { name: "Slow" }).click();
  await expect(app.log).toContainText("slow.csv");
  await expect(notice).toHaveCount(0);
});

test("a run has the chosen profile, and says how it was stopped", async ({ page, app }) => {
  const id = await app.save({ name: "Idle", steps: [...LOG, { op: "wait", ms: 200_000 }] });
  const data = { doc: { name: "Idle", steps: LOG }, profile: "No Such" };
  const refused = await page.request.post(`${app.url}app/flows/${id}/runs`, { data });
  expect((await refused.json()).failure.error).toContain("No Such");

  await page.goto(`${app.url}#/flows?flow=${id}&profile=clerk`);
  const sent = page.waitForRequest((it) => it.method() === "POST" && it.url().includes("/runs"));
  await app.run();
  expect((await sent).postDataJSON().profile).toBe("clerk");
  await expect(app.log).toContainText("Hello");
  await app.button("Stop").click();
  await expect(app.ending).toHaveText("Stopped");
  await expect(page.locator(".callout.warn")).toContainText("It was stopped");
});

test("messages name fields, and leave what they quote alone", async ({ page, app }) => {
  const said = {
    'for_each needs "match"': "For each needs “Match”",
    '"max_pages" must be a whole number, 0 or more, not "text"':
      '“Most pages” must be a whole number, 0 or more, not "text"',
    'this step writes, so "capabilities" must declare "allow_upload": true':
      "This step writes, so tick “Upload files” under “This flow may”",
    "steps[0].body[2]: no link on http://a/max_pages says “allow_submit”":
      "Step 1.3: no link on http://a/max_pages says “allow_submit”",
    "http://a/ led to a login page; run `pwg login`, or give `login_config`; 2 steps":
      "The page http://a/ led to a login page; set up the login under Logins; 2 steps",
  };
  await page.goto(app.url);
  const reword = async (all) => all.map((await import("/assets/views/flows/wording.js")).reworded);
  expect(await page.evaluate(reword, Object.keys(said))).toEqual(Object.values(said));
});

test("a save never overwrites another unnoticed", async ({ page, app }) => {
  const id = await app.save({ name: "Shared", steps: LOG });
  const elsewhere = (description) =>
    page.request.post(`${app.url}app/flows`, {
      data: { doc: { name: "Shared", description, steps: LOG }, replaces: id },
    });
  const [description, alert] = [page.getByLabel("Description"), page.getByRole("alert")];
  await page.goto(`${app.url}#/flows?flow=${id}`);
  await description.fill("Mine");
  await elsewhere("Theirs");
  await app.button("Save").click();
  await expect(alert).toContainText("saved elsewhere");
  await page.reload();
  await expect(description).toHaveValue("Mine");
  await app.button("Overwrite it").waitFor();
  await elsewhere("Theirs again");
  const refused = page.waitForResponse((response) => response.status() === 409);
  await Promise.all([refused, app.button("Overwrite it").click()]);
  await page.reload();
  await app.button("Load the saved version").click();
  await expect(description).toHaveValue("Theirs again");
  await expect(alert).toBeHidden();
  await app.button("Undo").click();
  await expect(description).toHaveValue("Mine");

  await page.request.delete(`${app.url}app/flows/${id}`);
  await app.button("Save").click();
  await expect(alert).toContainText("deleted elsewhere");
  await app.button("Save it again").click();
  await expect.poll(() => app.get(`flows/${id}`)).toMatchObject({ description: "Mine" });
});

test("a loop offers its item, a removal is undone, and a phone fits it all", async ({
  page,
  app,
}) => {
  const steps = async () => JSON.parse(await app.json.inputValue()).steps;
  const each = { op: "for_each", as: "bill", match: { kind: "download" } };
  const inputs = { year: { type: "string", default: "2024" } };
  await page.setViewportSize({ width: 360, height: 740 });
  await app.draft({ name: "Loop", inputs, steps: [{ op: "paginate", body: [each] }] });
  await expect(page.locator(".verdict")).toContainText("Step 1.1: Add at least one step");
  await page.getByLabel("Kind of step").first().selectOption("download");
  await app.button("Add step").first().click();
  await page.locator(".form:visible").getByLabel("Name", { exact: true }).fill("No. ");
  await app.button("bill's text").click();
  await app.button("year").last().click();
  const download = { op: "download", href: "${bill.href}", name: "No. ${bill.text}${year}" };
  const whole = [{ op: "paginate", body: [{ ...each, body: [download] }] }];
  expect(await steps()).toEqual(whole);

  await app.button("Dry run").click();
  await expect(app.ending).toHaveText("Checked");
  await expect(app.log).toContainText("most pages 25");
  await expect(app.log).not.toContainText("=");
  const main = page.getByRole("main");
  expect(await main.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);

  for (const undo of [
    () => app.button("Bring it back").click(),
    () => page.keyboard.press("Control+z"),
  ]) {
    await app.button("Remove Paginate").click();
    expect(await steps()).toEqual([]);
    await undo();
    expect(await steps()).toEqual(whole);
  }
  await app.button("Redo").click();
  expect(await steps()).toEqual([]);
  await app.button("Undo").click();
  await app.button("Remove Download").click();
  await inspect(page);

  await app.link("All flows").click();
  await page.reload();
  await page.getByRole("list", { name: "Drafts" }).getByRole("link", { name: "Loop" }).click();
  await expect(page.locator(".op")).toHaveText(["Paginate", "For each"]);
});

test("a deleted flow's files are saved at once, and its runs have links", async ({
  page,
  folder,
  app,
}) => {
  const id = await app.save({ name: "Счета", steps: LOG });
  const [older] = [await app.pwg("Счета"), await app.pwg("Счета")];
  const entries = Array.from({ length: 76 }, (_, at) => {
    if (at < 75) app.write(`artifacts/${id}/files/${at}.csv`, `row ${at}`);
    return { sha256: `${at}`, name: at < 2 ? "../май.csv" : `${at}.csv`, path: `${at}.csv` };
  });
  app.write(`artifacts/${id}/ledger.jsonl`, entries.map((it) => JSON.stringify(it)).join("\n"));
  await page.goto(`${app.url}#/flows?flow=${id}`);
  page.once("dialog", (dialog) => dialog.accept());
  await app.button("Delete").click();
  await app.link("Счета").click();

  const chosen = page.locator("tbody tr").filter({ has: page.locator("[aria-current]") });
  await page.locator("tbody button").last().click();
  await expect(page).toHaveURL(new RegExp(`run=${older.id}`));
  await page.reload();
  await expect(page.locator("tbody button").last()).toHaveAttribute("aria-current", "true");
  await page.goBack();
  await expect(page.locator("tbody button").first()).toHaveAttribute("aria-current", "true");
  await page.goto(`${app.url}#/flows?flow=${id}&run=gone`);
  await expect(page.getByText("no longer kept")).toBeVisible();
  await expect(chosen).toHaveCount(0);

  await app.link("Files").click();
  await page.getByLabel("Filter files").fill("май");
  await page.reload();
  await expect(page.locator("tbody tr")).toHaveCount(2);
  const saving = page.waitForEvent("download");
  await app.button("Save all").click();
  const unpacked = join(folder, "unpacked");
  await exec("python3", ["-m", "zipfile", "-e", await (await saving).path(), unpacked]);
  const names = ["май.csv", "май (2).csv", ...entries.slice(2, 75).map(({ name }) => name)];
  expect(names.map((name) => readFileSync(join(unpacked, name), "utf8"))).toEqual(
    names.map((_, at) => `row ${at}`),
  );
  await expect(page.getByText("The archive lacks 1 file")).toBeVisible();

  await page.goto(`${app.url}#/flows?flow=nowhere`);
  await expect(page.getByText("There is no such flow")).toBeVisible();
});
