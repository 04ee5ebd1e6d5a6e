// The Live view: the running sessions, and one of them as a browser to watch and use.

import { showSessions } from "./live/sessions.js";
import { showSignIn } from "./live/sign_in.js";
import { showTour } from "./live/tour.js";
import { showWatched } from "./live/watched.js";

/** @type {import("../types").View} */
export const live = {
  name: "live",
  title: "Live",
  about: "Watch and use the browsers that pwg keeps open",
  needsSite: false,
  needsToken: true,
  show(page) {
    const { params } = page;
    if (params.has("signin")) return showSignIn(page);
    if (params.has("goal") || params.has("steps")) return showTour(page);
    return params.has("session") ? showWatched(page) : showSessions(page, live);
  },
};
