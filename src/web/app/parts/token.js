// Asks for the server's token.

import { useToken } from "../api.js";
import { button, field } from "./controls.js";
import { h } from "./dom.js";

/** A form that takes the token, or the URL that ends in it, and loads the app again. */
export function tokenForm() {
  const input = h("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*" });
  const help = "It ends the URL that pwg serve printed.";
  const open = button("Open", null, null, "primary");
  const form = h("form", "card pad stack", field("Token", input, help), open);
  form.onsubmit = (event) => {
    event.preventDefault();
    const [typed, inUrl] = input.value.trim().split("#token=");
    useToken(inUrl ? decodeURIComponent(inUrl) : typed);
    location.reload();
  };
  return form;
}
