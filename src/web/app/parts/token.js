// Asks for the server's token.

import { sendsToken, useToken } from "../api.js";
import { button, field } from "./controls.js";
import { h } from "./dom.js";
import { notice, prose } from "./messages.js";

const REFUSED = "The server did not take the last token. It may have a new one since a restart.";

/** A form that takes the token, or the URL that ends in it, and loads the app again. */
export function tokenForm() {
  const input = h("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*" });
  const help = prose("Paste the URL with `#token=` that `pwg serve` printed.");
  const open = button("Open", null, null, "primary");
  const refused = sendsToken() && notice("warn", REFUSED);
  const form = h("form", "card pad stack", refused, field("Token", input, help), open);
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = input.value.trim();
    useToken(new URLSearchParams(typed.split("#")[1]).get("token") ?? typed);
    location.reload();
  };
  return form;
}
