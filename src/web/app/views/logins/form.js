// The form that saves a site's login: a password, a session file, or the way to sign in by hand.

/** @import { Saved, SiteLogins } from "./types" */
import { Failure, post, request } from "../../api.js";
import { button, field, select } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { failed } from "../../parts/messages.js";
import { DEFAULT_PROFILE, remember } from "../../place.js";
import { linkWithStart, loginRoute } from "./places.js";

/** The largest body that the server takes. */
const MOST_BYTES = 1 << 20;

/**
 * One way to sign in, as a part of the form.
 * @typedef {object} Way
 * @property {string} title
 * @property {string} action The text of the form's button.
 * @property {HTMLElement} fields
 * @property {(start: string, profile: string) => Promise<Saved>} [send] None for “By hand”.
 */

/** @param {Partial<HTMLInputElement>} [properties] */
function plainInput(properties) {
  const plain = { spellcheck: false, autocapitalize: "none" };
  return h("input", { ...plain, autocomplete: "off", ...properties });
}

/** An input for a secret, which a browser must not fill with a password of its own. */
export function secretInput() {
  return plainInput({ type: "password", autocomplete: "new-password" });
}

/**
 * The site that has this address and profile, if it is listed.
 * @param {SiteLogins[]} sites
 * @param {string} address
 * @param {string} profile
 */
function findSite(sites, address, profile) {
  const url = address.includes("://") ? address : `https://${address}`;
  const bare = (/** @type {string} */ host) => host.replace(/^www\./, "");
  const host = URL.canParse(url) && bare(new URL(url).host);
  return sites.find((site) => bare(site.host) === host && site.profile === profile);
}

/** @param {SiteLogins | undefined} site */
function storedLogin(site) {
  return site?.saved.find(({ kind }) => kind === "password");
}

function byPassword() {
  const [username, page, click] = [plainInput(), plainInput({ inputMode: "url" }), plainInput()];
  const [password, seed, removeSeed] = [
    secretInput(),
    secretInput(),
    h("input", { type: "checkbox" }),
  ];
  const removal = field("Remove the saved authenticator key", removeSeed);
  const more = h(
    "details",
    "",
    h("summary", "", "One-time codes and the sign-in page"),
    h(
      "div",
      "fields",
      field(
        "Authenticator key",
        seed,
        "The key beside the site's QR code, or its otpauth:// address.",
      ),
      field("Sign-in page", page, "Only if the start address does not lead to it."),
      field("Click first", click, "The text of a button, such as “Sign in with Okta”."),
      removal,
    ),
  );
  const pair = h("div", "fields", field("User name", username), field("Password", password));
  return {
    title: "A password",
    action: "Save login",
    fields: h("div", "stack", pair, more),
    /** @type {NonNullable<Way["send"]>} */
    send: (start, profile) =>
      post(loginRoute("password", profile), {
        start,
        login_page: page.value,
        username: username.value,
        password: password.value,
        seed: seed.value,
        remove_seed: removeSeed.checked && !removal.hidden,
        click: click.value,
      }),
    /**
     * Shows the login that saving would replace, in the fields that have not been typed in.
     * @param {SiteLogins | undefined} site
     */
    showStored(site) {
      const { account, has_seed } = storedLogin(site) ?? {};
      username.defaultValue = account?.username ?? username.defaultValue;
      page.defaultValue = account && account.url !== site?.start ? account.url : "";
      click.defaultValue = account?.click ?? "";
      more.open ||= Boolean(page.value || click.value || has_seed);
      const kept = "Saved; leave empty to keep it";
      password.required = !account;
      password.placeholder = account ? kept : "";
      seed.placeholder = has_seed ? kept : "";
      removal.hidden = !has_seed;
    },
  };
}

/** @returns {Way} */
function bySessionFile() {
  const input = h("input", { type: "file", required: true });
  const help = "A Playwright storageState or a Netscape cookies.txt, saved while signed in.";
  return {
    title: "A session file",
    action: "Import session",
    fields: field("Session file", input, help),
    async send(start, profile) {
      const file = input.files?.[0] ?? new Blob();
      if (file.size > MOST_BYTES) {
        const hint = "Import it in a terminal, with `pwg login --import FILE URL`.";
        throw new Failure({ status: "too_large", error: "the session file is over 1 MB", hint });
      }
      const options = { method: "POST", body: await file.arrayBuffer() };
      return (await request(loginRoute("session", profile, { start }), options)).json();
    },
  };
}

/** @returns {Way} */
function byHand() {
  const text =
    "For a captcha or a code by mail: the site opens in the Live view, you sign in there, and pwg saves the session.";
  return {
    title: "By hand",
    action: "Sign in by hand",
    fields: h("p", "muted", text),
  };
}

/**
 * @param {import("../../types").Page} page
 * @param {() => SiteLogins[]} sites The sites as they are listed now.
 * @param {(saved: Saved) => void} onsaved
 * @param {() => void} oncancel
 */
export function loginForm({ params, profile: chosen, signal }, sites, onsaved, oncancel) {
  const start = plainInput({
    required: true,
    value: params.get("url") ?? "",
    placeholder: "https://app.example/",
    inputMode: "url",
  });
  const profile = plainInput({
    value: chosen ?? "",
    placeholder: DEFAULT_PROFILE,
    pattern: "[a-z0-9][a-z0-9_\\-]{0,63}",
    title: "Lower-case letters, digits, - and _",
  });
  const profileName = () => profile.value.trim() || DEFAULT_PROFILE;
  const site = () => findSite(sites(), start.value.trim(), profileName());

  const password = byPassword();
  /** @type {Record<string, Way>} */
  const ways = { password, file: bySessionFile(), hand: byHand() };
  const named = params.get("way") ?? "";
  const way = select(
    Object.entries(ways).map(([name, { title }]) => [name, title]),
    Object.hasOwn(ways, named) ? named : "password",
    (way) => remember({ way }),
  );
  const [title, fields, output] = [h("h2", ""), h("div", "stack"), h("div", "stack")];
  const submit = button("", null, null, "primary");
  const showSite = () => {
    const replaced = site()?.saved.some(({ kind }) => kind !== "config");
    title.textContent = replaced ? `Change the login of ${site()?.host}` : "Add a login";
    password.showStored(site());
  };
  const showWay = () => {
    fill(fields, ways[way.value].fields);
    fill(submit, ways[way.value].action);
    fill(output);
  };
  start.oninput = profile.oninput = showSite;
  way.addEventListener("change", showWay);
  showSite();
  showWay();

  const form = h(
    "form",
    "card pad stack",
    title,
    h(
      "div",
      "fields",
      field("Start address", start, "A page behind the login, where crawls begin."),
      field("Profile", profile, "Give each user of a site a profile of their own."),
      field("Way to sign in", way),
    ),
    fields,
    output,
    h("div", "toolbar", submit, button("Cancel", null, oncancel)),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    const { send } = ways[way.value];
    const target = { start: start.value.trim(), profile: profileName() };
    if (!send) return location.assign(linkWithStart("live", "signin", target));
    submit.disabled = true;
    fill(output);
    try {
      const saved = await send(target.start, target.profile);
      if (!signal.aborted) onsaved(saved);
    } catch (error) {
      fill(output, failed(error));
    }
    submit.disabled = false;
  };
  return form;
}
