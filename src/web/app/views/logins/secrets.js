// Registered secrets: values that are typed by their name, and masked everywhere.

/** @import { Secret } from "./types" */
import { get, post, request } from "../../api.js";
import { button, field } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { failed } from "../../parts/messages.js";
import { secretInput } from "./form.js";
import { whereKept } from "./site.js";

const ROUTE = "/app/secrets";

/** @param {AbortSignal} signal */
export function secretsPart(signal) {
  const [list, output] = [h("ul", "kept"), h("div", "stack")];
  /** @param {Promise<{ secrets: Secret[] }>} answer */
  const show = async (answer) => {
    try {
      fill(list, (await answer).secrets.map(line));
      fill(output);
      return true;
    } catch (error) {
      fill(output, failed(error));
      return false;
    }
  };
  /** @param {Secret} secret */
  const line = ({ name, origin, in_keyring }) => {
    const remove = () => {
      if (!confirm(`Remove the secret ${name}? Its value is then no longer masked.`)) return;
      const removed = request(`${ROUTE}/${encodeURIComponent(name)}`, { method: "DELETE" });
      show(removed.then((response) => response.json()));
    };
    const remover = button("Remove", "remove", remove, "quiet");
    remover.ariaLabel = `Remove the secret ${name}`;
    const about = h("p", "muted", `${origin} · ${whereKept(in_keyring)}`);
    return h("li", "", h("div", "", h("strong", "", name), about), remover);
  };

  const name = h("input", { required: true, autocomplete: "off" });
  const origin = h("input", {
    required: true,
    placeholder: "https://app.example",
    inputMode: "url",
  });
  const value = Object.assign(secretInput(), { required: true, minLength: 4 });
  const fields = h(
    "div",
    "fields",
    field("Name", name, "Letters, digits, - and _."),
    field("Site address", origin, "It is typed on no other site."),
    field("Value", value, "At least 4 characters."),
  );
  const form = h("form", "stack", fields, output, button("Save secret", null, null));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const secret = { name: name.value, origin: origin.value, value: value.value };
    if (await show(post(ROUTE, secret))) form.reset();
  };
  show(get(ROUTE, signal));
  const about =
    "A named secret is masked in all that pwg stores or shows, in every profile. An agent can have it typed by its name, and is not told its value.";
  const body = h("div", "card pad stack", h("p", "muted", about), list, form);
  return h("details", "", h("summary", "", "Named secrets"), body);
}
