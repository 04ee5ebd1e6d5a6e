// "Show me" in a live browser: each control of a route is marked, and used on Next or Play.

/** @import { Page } from "../../types" */
/** @import { WalkProgress } from "./types" */
import { latestOnly, post, wasAborted } from "../../api.js";
import { button, linkButton } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { failed, heading, notice, warnings } from "../../parts/messages.js";
import { linkTo } from "../../place.js";
import { capitalised } from "../../words.js";
import { sentence, stepList } from "../ask/route.js";
import { browser } from "./browser.js";
import { pause } from "./polling.js";
import { sessionPath, stopButton } from "./session.js";

/** How long Play shows each marked control. */
const DWELL_MS = 1500;

const WHY_BLOCKED = "Show me is read-only, so nothing that you send here reaches the site.";

/**
 * A button that opens an answer's route in the Live view.
 * @param {Record<string, string | number | string[]>} asked The arguments that find the answer.
 * @param {string[]} steps
 */
export function liveTourLink(asked, steps) {
  const all = Object.entries({ ...asked, steps });
  const texts = all.map(([name, value]) => [name, [value].flat().join("\n")]);
  return linkButton("Walk it live", "live", linkTo("live", Object.fromEntries(texts)));
}

/**
 * The arguments in such a link. A chat's model may have given others than a goal.
 * @param {URLSearchParams} params
 */
function askedIn(params) {
  return Object.fromEntries([
    ...["goal", "match", "action", "on", "start"].map((name) => [name, params.get(name)]),
    ...["steps", "via", "avoid"].map((name) => [name, params.get(name)?.split("\n") ?? []]),
    ["index", Number(params.get("index")) || 0],
  ]);
}

/** @param {WalkProgress} progress */
function standing({ steps, at, stand, cause }) {
  const step = at < steps.length && h("p", "", sentence(steps[at]));
  const why = cause && h("p", "", `${capitalised(cause)}.`);
  const changed = h(
    "p",
    "",
    "The site has changed since it was crawled, or the browser has left the route.",
  );
  /** @param {string} text */
  const title = (text) => h("strong", "", text);
  switch (stand) {
    case "marked":
      return notice("info", title(`Step ${at + 1} of ${steps.length} is marked`), step);
    case "held": {
      const left = "It may change data, move a file or leave the site, so pwg leaves it alone.";
      const isLast = at === steps.length - 1;
      const said = isLast ? "The last step is marked" : "The walk stops before its end";
      return notice(isLast ? "good" : "warn", title(said), step, h("p", "", left));
    }
    case "at_form":
      return notice(
        "good",
        title("This is the form"),
        h("p", "", "pwg filled in and sent nothing."),
      );
    case "at_page":
      return notice("good", title("This is the end of the route"));
    case "gone":
      return notice(
        "bad",
        title(step ? "This step's control is gone" : "The form is gone"),
        step,
        why,
        changed,
      );
    case "failed": {
      const signin = at === 0 && /https?:\S+$/.exec(steps[0])?.[0];
      const link = signin && linkButton("Sign in by hand", "logins", linkTo("live", { signin }));
      return notice("bad", title("This step did not work"), step, why, link);
    }
  }
}

/** @param {Page} page */
export async function showTour(page) {
  const { root, params, site, signal: leaving } = page;
  const [goal, asked] = [params.get("goal") ?? "", { host: site.host, ...askedIn(params) }];
  fill(root, heading("Show me", goal), notice("info", "Opening a browser…"));
  /** @type {{ name: string, progress: WalkProgress }} */
  const begun = await post("/app/live-show", asked, leaving);
  const ending = new AbortController();
  const signal = AbortSignal.any([leaving, ending.signal]);
  const nextPlay = latestOnly(signal);
  let [{ progress }, isPlaying, isStepping] = [begun, false, false];

  const draw = () => {
    const list = stepList(progress.steps);
    list.children[progress.at]?.setAttribute("aria-current", "step");
    fill(route, list);
    fill(status, standing(progress));
    const canGoOn = progress.stand === "marked";
    const hadFocus = [next, play, stopPlaying].some((it) => it === document.activeElement);
    [next.hidden, play.hidden] = [!canGoOn || isPlaying, !canGoOn || isPlaying];
    stopPlaying.hidden = !canGoOn || !isPlaying;
    if (hadFocus) [next, stopPlaying, again].find((it) => !it.hidden)?.focus();
  };
  /** @param {boolean} on */
  const setPlaying = (on) => {
    isPlaying = on;
    draw();
    return nextPlay();
  };
  const takeStep = async () => {
    if (isStepping) return;
    [isStepping, status.ariaBusy] = [true, "true"];
    try {
      const marked = progress.steps[progress.at];
      progress = await post(`${sessionPath(begun.name)}/next`, { marked }, signal);
      fill(problems, warnings(progress.warnings));
      draw();
    } catch (error) {
      setPlaying(false);
      if (!wasAborted(error)) fill(problems, failed(error));
    }
    [isStepping, status.ariaBusy] = [false, null];
  };
  const playOn = async () => {
    const playing = setPlaying(true);
    while (!playing.aborted && progress.stand === "marked") {
      await takeStep();
      await pause(DWELL_MS, playing).catch(() => {}); // Pausing ends the loop.
    }
  };
  const restart = () => {
    ending.abort();
    showTour(page).catch((error) => {
      if (!wasAborted(error)) fill(root, heading("Show me", goal), failed(error, restart));
    });
  };

  const next = button("Next", "next", takeStep, "primary");
  const play = button("Play", "play", playOn);
  const stopPlaying = button("Pause", "pause", () => setPlaying(false));
  const again = button("Start again", "reload", restart, "quiet");
  const [route, status] = [h("div", ""), h("div", { role: "status" })];
  const problems = h("div", "stack", warnings(progress.warnings));
  const onclosed = () => (location.hash = linkTo("ask", { host: site.host, q: goal }));
  const panel = h(
    "section",
    { className: "card pad stack", ariaLabel: "Steps" },
    h("div", "toolbar", next, play, stopPlaying, again),
    status,
    problems,
    route,
  );
  draw();
  fill(
    root,
    heading("Show me", goal, stopButton(begun.name, onclosed, "Close")),
    h("div", "live-tour", panel, browser(begun.name, signal, { whyBlocked: WHY_BLOCKED })),
  );
}
