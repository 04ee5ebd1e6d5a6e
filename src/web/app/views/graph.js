// The map of a site, drawn by the same viewer as the HTML export.

/* global pwgViewer */
/** @import { View } from "../types" */
import { get, sitePath } from "../api.js";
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
    const data = get(sitePath(site.host, "map"), signal);
    const [map] = await Promise.all([data, import(script)]).finally(() => (root.ariaBusy = null));
    signal.throwIfAborted();
    const element = root.appendChild(document.createElement("div"));
    // A link may name a control by its words. What that selects then takes its place in the URL.
    const viewer = pwgViewer.mount(element, map, (_, state) =>
      remember({ ...state, control: null, to: null, in: null }),
    );
    signal.addEventListener("abort", () => viewer.destroy());
    viewer.restore(params);
  },
};
