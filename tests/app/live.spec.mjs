// The Live view: sessions, a person's input, signing in by hand, and "Show me".
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { PASSWORD, ROW_HEIGHT, startDesk } from "./desk.mjs";
import { test as base, expect, inspect, pwg } from "./harness.mjs";

/** The rows of the desk's page of notes. */
const [NOTE, SAVE, SEARCH, ABOUT, DELETE, BURN, INK] = [1, 2, 3, 4, 5, 6, 7];

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
const test = base.extend({
  desk: async ({}, use) => {
    const desk = await startDesk();
    await use(desk);
    desk.close();
  },
  /** An empty data folder. Sessions outlive a server, so they are stopped here. */
  home: async ({}, use) => {
    const home = mkdtempSync(join(tmpdir(), "pwg-live-"));
    await use(home);
    await pwg(home, "session", "stop", "--all");
    rmSync(home, { recursive: true });
  },
});

async function open(page, { url, urlWithToken }, place) {
  await page.goto(urlWithToken);
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  await page.goto(`${url}#/${place}`);
}

const picture = (page) => page.getByAltText("The session's browser");
const address = (page) => page.getByRole("region", { name: "Browser" }).getByLabel("Address");
const named = (page, name) => page.getByRole("button", { name, exact: true });

/** Clicks a row of the page in the picture. */
async function clickRow(page, row) {
  await expect(picture(page)).toBeVisible();
  const scale = await picture(page).evaluate((it) => it.clientWidth / it.naturalWidth);
  await picture(page).click({ position: { x: 100 * scale, y: (row + 0.5) * ROW_HEIGHT * scale } });
}

async function goTo(page, url) {
  await address(page).fill(url);
  await address(page).press("Enter");
}

function allFiles(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  return files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")).join("\n");
}

test("every route needs the token, and says what is wrong", async ({ page, serve, home }) => {
  const [server, closed] = [await serve(home), await serve(home, "--disable-show")];
  const call = ({ url, urlWithToken = "" }, route, data) => {
    const [method, path] = route.split(" ");
    const headers = { authorization: `Bearer ${urlWithToken.split("#token=")[1]}` };
    return page.request.fetch(`${url}app/${path}`, { method, data, headers });
  };
  for (const [route, data, error] of [
    ["GET live", undefined, undefined],
    ["POST live", { url: "file:///notes" }, "the address is not a web address"],
    ["POST live", { url: server.url, allow_writes: true }, "may not write"],
    ["POST live?profile=No", { url: server.url }, "is not a profile name"],
    ["POST live-sign-in", { url: "" }, "the address is not a web address"],
    ["POST live-show", { goal: "add", steps: [] }, "no site is named"],
    ["POST live/a/next", { marked: "" }, "no session called a"],
    ["DELETE live/a.b", undefined, "cannot name a session"],
    ["GET live/a/screen", undefined, "no session called a"],
    ["GET live/a/logs", undefined, "no session called a"],
    ["POST live/a/input", { tab: 1, events: [{ kind: "eval" }] }, "unknown variant"],
    ["POST live/a/input", { tab: 1, events: [], may_write: true }, "unknown field"],
    ["POST live/a/login", {}, "no session called a"],
  ]) {
    expect((await call({ url: server.url }, route, data)).status(), route).toBe(401);
    expect((await call(closed, route, data)).status(), route).toBe(403);
    const answer = await (await call(server, route, data)).json();
    expect(answer, route).toMatchObject(
      error ? { error: expect.stringContaining(error) } : { sessions: [] },
    );
  }
  expect((await call(closed, "POST logins/test/127.0.0.1:1")).status()).toBe(403);
  await page.goto(`${server.url}#/live`);
  await expect(page.getByText("This view needs the server's token.")).toBeVisible();
});

test("a terminal's session is watched and used, read-only", async ({ page, serve, home, desk }) => {
  // The session may write, but this server's users may not.
  await pwg(home, "session", "start", desk.url, "--allow-writes");
  await open(page, await serve(home), "live");
  await page.getByRole("link", { name: "Watch default" }).click();
  await expect(address(page)).toHaveValue(`${desk.url}/`);
  await expect(page.getByRole("table", { name: "Network" })).toContainText(`GET ${desk.url}/`);
  await named(page, "Console").click();
  const log = page.getByRole("table", { name: "Console" });
  await expect(log).toContainText("<b>no ink</b>");
  await inspect(page);

  await clickRow(page, SAVE);
  await expect(page.getByText(`POST ${desk.url}/notes`)).toBeVisible();
  await expect(page.getByText("This session is read-only.")).toBeVisible();
  await clickRow(page, DELETE);
  await expect(page.getByText(`GET ${desk.url}/n/7`)).toBeVisible();
  await clickRow(page, BURN);
  await expect(page.getByText("“Burn all notes?”, and pwg declined")).toBeVisible();
  await clickRow(page, INK);
  await clickRow(page, INK + 1.2);
  await expect(log).toContainText("ink Red");
  await page.mouse.wheel(0, 5);
  await expect(log).toContainText("scrolled");

  // The picture follows a new tab, and Back and Reload work in it.
  await clickRow(page, ABOUT);
  await expect(address(page)).toHaveValue(`${desk.url}/about`);
  await goTo(page, "/second");
  await expect(address(page)).toHaveValue(`${desk.url}/second`);
  await named(page, "Back").click();
  await expect(address(page)).toHaveValue(`${desk.url}/about`);
  desk.requests.length = 0;
  await named(page, "Reload").click();
  await expect.poll(() => desk.requests).toContain("GET /about");
  await named(page, "Close this tab").click();
  await expect(address(page)).toHaveValue(`${desk.url}/`);
  await goTo(page, "file:///notes");
  await expect(page.getByRole("alert")).toContainText("is no web URL");

  await named(page, "Keyboard").press("Enter");
  await page.keyboard.press("Tab");
  await expect(page.getByLabel("Type in the page")).toBeFocused();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await expect(named(page, "Keyboard")).toBeFocused();
  expect(desk.writes()).toEqual([]);

  await pwg(home, "session", "stop");
  await expect(page.getByText("This session has ended")).toBeVisible();
});

test("the picture goes on during a call, and keeps no session alive", async ({
  page,
  serve,
  home,
  desk,
}) => {
  await pwg(home, "session", "start", desk.url, "--allow-eval");
  await open(page, await serve(home), "live?session=default");
  await expect(picture(page)).toBeVisible();
  // The script paints until the desk has been asked for `/enough`, which the test does last.
  const script = `(async () => { for (let n = 0; !(await (await fetch("/seen")).text()).includes("/enough"); n++) {
    document.querySelector("h1").textContent = n; await new Promise((go) => setTimeout(go, 100)) } })()`;
  const call = pwg(home, "page", "eval", script);
  await expect(page.getByText("pwg is working in this browser.")).toBeVisible();
  for (let frames = 0; frames < 3; frames++) {
    await expect(picture(page)).not.toHaveAttribute("src", await picture(page).getAttribute("src"));
  }
  await clickRow(page, ABOUT);
  await expect(page.getByRole("alert")).toContainText("Another call is using the session");
  await fetch(`${desk.url}/enough`);
  await call;
  expect(desk.requests).not.toContain("GET /about");

  await pwg(home, "session", "start", "--name", "brief", "--idle", "2s");
  await page.goto(page.url().replace("default", "brief"));
  await expect(page.getByText("This session has ended")).toBeVisible();
});

test("a person writes with permission, and their typing is not kept", async ({
  page,
  serve,
  home,
  desk,
}) => {
  await open(page, await serve(home, "--allow-writes"), "live");
  await page.getByLabel("Address").fill(desk.url);
  await page.getByLabel("Profile", { exact: true }).last().fill("clerk");
  await page.getByLabel("Allow changes").check();
  await named(page, "Start").click();
  await expect(page.getByText("Profile clerk")).toBeVisible();

  // A confirmation waits for the person.
  for (const answer of ["Cancel", "OK"]) {
    await clickRow(page, BURN);
    await expect(page.getByRole("alert")).toHaveText("Burn all notes?");
    expect(desk.writes()).toEqual([]);
    await named(page, answer).click();
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
  await expect.poll(desk.writes).toEqual(["POST /burn"]);

  await clickRow(page, NOTE);
  await page.keyboard.type("gone");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("Quokka+x");
  await page.keyboard.press("Backspace");
  await page.getByLabel("Type in the page").evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", " pasted ");
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
  });
  const ime = await page.context().newCDPSession(page);
  await ime.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
  await ime.send("Input.insertText", { text: "日本" });
  await page.keyboard.press("Enter");
  await expect.poll(desk.writes).toContain("POST /notes note=Quokka+ pasted 日本");
  await expect(address(page)).toHaveValue(`${desk.url}/notes`);
  await named(page, "Reload").click();
  await expect(page.getByRole("alert")).toContainText("a reload would send again");

  await goTo(page, "/");
  await expect(address(page)).toHaveValue(`${desk.url}/`);
  await clickRow(page, SEARCH);
  await page.keyboard.type("wombat\n");
  await expect.poll(desk.writes).toContain("POST /seen/wombat");
  await expect(page.getByRole("table", { name: "Network" })).toContainText("/search?q=[masked]");
  const inSession = (...words) => pwg(home, ...words, "--session", "web-1");
  await inSession("page", "reload");
  const kept = [
    await inSession("page", "network"),
    await pwg(home, "session", "export", "--format", "har", "--name", "web-1"),
    await pwg(home, "session", "export", "--name", "web-1"),
  ];
  expect(kept[1]).toContain(`${desk.url}/notes`);
  expect(kept[2]).toContain("what a person did");
  await named(page, "Stop").click();
  await expect(page.getByText("No session is running")).toBeVisible();
  expect([...kept, allFiles(home)].join()).not.toMatch(/quokka|wombat|pasted/i);
  expect(desk.writes().filter((write) => write.includes("/notes"))).toHaveLength(1);
});

test("signing in by hand saves a login only once it works", async ({ page, serve, home, desk }) => {
  const server = await serve(home);
  const signIn = (path) => `live?signin=${encodeURIComponent(desk.url + path)}&profile=clerk`;
  const [save, folder] = [named(page, "Save the session"), join(home, "profiles/clerk/sessions")];
  await open(page, server, "logins?way=hand");
  await page.getByLabel("Start address").fill(`${desk.url}/office`);
  await page.locator("form").getByLabel("Profile").fill("clerk");
  await named(page, "Sign in by hand").click();
  await expect(address(page)).toHaveValue(`${desk.providerUrl}/`);
  await expect(pwg(home, "session", "status")).resolves.toContain("sign-in-");
  await save.click();
  await expect(page.getByRole("alert")).toContainText("You are not signed in yet");

  // A public page with a new cookie is no login.
  await goTo(page, `${desk.url}/open`);
  await expect.poll(() => desk.requests).toContain("GET /open");
  await save.click();
  await expect(page.getByRole("alert")).toContainText("You are not signed in yet");
  await expect(address(page)).toHaveValue(`${desk.providerUrl}/`);
  expect(existsSync(folder)).toBe(false);

  await clickRow(page, 1);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.keyboard.type("ada");
  await page.keyboard.press("Tab");
  await page.keyboard.type(`${PASSWORD}\n`);
  await expect(address(page)).toHaveValue(`${desk.url}/office`);
  await clickRow(page, SAVE);
  await expect(page.getByText("this browser is read-only now")).toBeVisible();
  await save.click();
  await expect(page.getByText("You are signed in")).toBeVisible();
  const crawl = `#/crawl?url=${encodeURIComponent(`${desk.url}/office`)}&profile=clerk`;
  await expect(page.getByRole("link", { name: "Crawl this site" })).toHaveAttribute("href", crawl);
  await page.locator("main").getByRole("link", { name: "Logins" }).click();
  const card = page.getByRole("region", { name: "profile clerk" });
  await expect(card.getByRole("listitem")).toContainText("Session");
  await expect(card.getByRole("link", { name: "Crawl this site" })).toHaveAttribute("href", crawl);
  const again = card.getByRole("link", { name: "Sign in by hand" });
  await expect(again).toHaveAttribute("href", `#/${signIn("/office")}`);
  expect(desk.writes()).toEqual(["POST /back t=1"]);
  expect(allFiles(home)).not.toContain(PASSWORD);
  const started = await pwg(home, "session", "start", `${desk.url}/office`, "--profile", "clerk");
  expect(started).toContain(`${desk.url}/office`);

  // A site that asks nobody to sign in gives no proof.
  await page.goto(`${server.url}#/${signIn("/")}`);
  await save.click();
  await expect(page.getByRole("alert")).toContainText("stored nothing new");
  await goTo(page, "/open");
  await expect(address(page)).toHaveValue(`${desk.url}/open`);
  await save.click();
  await expect(page.getByText("Saved, but not confirmed")).toBeVisible();
});

test.describe("Show me", () => {
  test.afterEach(async ({ site }) => {
    site.replaced = {};
    await pwg(site.home, "session", "stop", "--all");
  });

  test("marks each control, and says when one is gone", async ({ page, serve, site }) => {
    const writes = site.writes.length;
    await open(page, await serve(site.home, "--allow-writes"), `ask?host=${site.host}&q=add+boat`);
    await page.getByRole("link", { name: "Walk it live" }).click();
    const steps = page.getByRole("region", { name: "Steps" });
    await expect(steps).toContainText("Step 2 of 3 is marked");
    await expect.poll(() => picture(page).evaluate(hasRing)).toBe(true);

    site.replaced = { "/boats": "<h1>Boats</h1>" };
    await named(page, "Next").click();
    await expect(steps.getByRole("status")).toContainText(/control is gone.*Add boat/);
    await expect(named(page, "Next")).toBeHidden();
    await expect.poll(() => picture(page).evaluate(hasRing)).toBe(false);
    site.replaced = {};

    await named(page, "Start again").click();
    await named(page, "Play").click();
    await expect(steps).toContainText("This is the form");
    await expect(address(page)).toHaveValue(`${site.url}boats/new`);

    await page.goto(page.url().replace(/\?.*/, `?host=${site.host}&goal=bell`));
    await expect(page.getByText("bell", { exact: true })).toBeVisible();
    await named(page, "Next").click();
    await expect(steps).toContainText("The last step is marked");
    await expect(named(page, "Next")).toBeHidden();
    expect(site.writes).toHaveLength(writes);
  });
});

/** Whether a picture has the red of the ring that marks a control, or null while it loads. */
function hasRing(image) {
  if (!image.complete || !image.naturalWidth) return null;
  const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const { data } = canvas.getImageData(0, 0, image.naturalWidth, image.naturalHeight);
  return data.some((red, at) => at % 4 === 0 && red > 180 && data[at + 1] < 70);
}
