// The map of a site, drawn by the same viewer as the HTML export.

/* global pwgViewer */
/** @import { View } from "../types" */
import { get } from "../api.js";
import { remember } from "../place.js";

/** @type {View} */
export const graph = {
  name: "graph",
  title: "Graph",
  about: "See the site as a map",
  needsSite: true,
  async show({ root, site, params, signal }) {
    root.ariaBusy = "true";
    const script = "/assets/viewer.js"; // It is large, so only this view loads it.
    const data = get(`/app/sites/${encodeURIComponent(site.host)}/map`, signal);
    const [map] = await Promise.all([data, import(script)]).finally(() => (root.ariaBusy = null));
    signal.throwIfAborted();
    const viewer = pwgViewer.mount(root.appendChild(document.createElement("div")), map, (at) =>
      remember({ at }),
    );
    signal.addEventListener("abort", () => viewer.destroy());
    const at = params.get("at");
    if (at) viewer.select(at);
  },
};
