// "Show me": the server replays the route in a browser, and sends a marked screenshot of each step.

/** @import { Answer } from "../../types" */
import { inAppTerms } from "../../advice.js";
import { attend, wasAborted } from "../../api.js";
import { button, iconButton } from "../../parts/controls.js";
import { fill, h } from "../../parts/dom.js";
import { failed, notice, prose, warnings } from "../../parts/messages.js";
import { linkTo } from "../../place.js";
import { capitalised } from "../../words.js";
import { copyGuide, saveGuide } from "./guide.js";
import { controlName, sentence } from "./route.js";

/** How long each screenshot is shown. The replay itself is too fast to follow. */
const DWELL_MS = 1300;

/** @typedef {{ step: number, caption: string, picture: string }} Frame */

/** @typedef {{ step: string, problem: string }} Mismatch */

/**
 * Warns that the live site does not have the answer's steps.
 * @param {Mismatch[]} mismatches
 * @param {string} host
 */
function outOfDate(mismatches, host) {
  return notice(
    "warn",
    h("strong", "", "These steps do not match the site"),
    mismatches.map(({ step, problem }) =>
      h("p", "", sentence(step), ": ", prose(inAppTerms(problem)), "."),
    ),
    h(
      "p",
      "",
      "No guide is made from them. If the site has changed, ",
      h("a", { href: linkTo("crawl", { host, url: host }) }, "crawl it again"),
      ".",
    ),
  );
}

export class Tour {
  /** @type {Frame[]} */
  #frames = [];
  /** @type {AbortController | null} */
  #running = null;
  #shown = -1;
  #timer = 0;
  #isPlaying = true;
  /** Whether the last walk got to its end by the answer's own steps. */
  #isConfirmed = false;
  #screen = h("div", "screen");
  #caption = h("p", { role: "status" });
  #strip = h("div", "strip");
  #ending = h("div", "stack");
  #stop = button("Stop", "stop", () => this.#running?.abort());

  /**
   * @param {string} title
   * @param {Answer} answer
   * @param {HTMLElement} steps The list of the answer's steps, where the current one is marked.
   * @param {{ host: string, goal: string, index: number }} asked
   * @param {AbortSignal} signal
   */
  constructor(title, answer, steps, asked, signal) {
    this.answer = answer;
    this.steps = steps;
    this.starter = button(
      "Show me",
      "play",
      () => this.#walk({ ...asked, steps: answer.steps }, signal),
      "primary",
    );
    this.copier = button("Copy steps", "copy", () => copyGuide(title, answer));
    this.saver = button("Save as a guide", "save", () => {
      /** @type {string[]} */
      const pictures = [];
      for (const { step, picture } of this.#frames) pictures[step] = picture;
      saveGuide(title, answer, pictures);
    });
    const zoom = iconButton("Full screen", "enlarge", () =>
      document.fullscreenElement ? document.exitFullscreen() : this.element.requestFullscreen(),
    );
    const bar = h(
      "div",
      "toolbar",
      this.#caption,
      h("div", "actions", this.#stop, this.saver, zoom),
    );
    this.element = h(
      "div",
      { className: "tour stack", hidden: true },
      bar,
      this.#ending,
      h("div", "stage", this.#screen, this.#strip),
    );
  }

  /**
   * @param {{ host: string, steps: string[] }} asked
   * @param {AbortSignal} leaving
   */
  async #walk(asked, leaving) {
    this.#running = new AbortController();
    clearTimeout(this.#timer);
    [this.#frames, this.#shown, this.#timer, this.#isPlaying] = [[], -1, 0, true];
    this.#isConfirmed = false;
    [this.#screen, this.#strip, this.#ending].forEach((part) => fill(part));
    fill(this.#caption, "Opening a browser…");
    this.#setBusy(true);
    this.#stop.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "nearest" });
    try {
      const signal = AbortSignal.any([leaving, this.#running.signal]);
      const walked = await attend(
        "/app/show",
        asked,
        (image, said) => this.#add(image, said),
        signal,
      );
      const problem = walked.error && capitalised(inAppTerms(walked.error));
      /** @type {Mismatch[]} */
      const mismatches = walked.mismatches;
      this.#isConfirmed = !problem && mismatches.length === 0;
      this.copier.disabled = mismatches.length > 0;
      fill(
        this.#ending,
        problem &&
          notice(
            "bad",
            h("strong", "", "The walk did not get to its end"),
            h("p", "", prose(problem)),
          ),
        mismatches.length > 0 && outOfDate(mismatches, asked.host),
        warnings(walked.warnings),
      );
    } catch (error) {
      fill(this.#ending, wasAborted(error) ? notice("info", "Stopped.") : failed(error));
    }
    const hadFocus = document.activeElement === this.#stop;
    this.#setBusy(false);
    if (hadFocus) this.starter.focus({ preventScroll: true });
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    const isEmpty = this.#frames.length === 0;
    this.element.hidden = false;
    this.starter.disabled = isBusy;
    this.#stop.hidden = !isBusy;
    this.saver.hidden = isBusy || !this.#isConfirmed;
    this.#screen.hidden = !isBusy && isEmpty;
    if (this.#screen.hidden) fill(this.#caption);
  }

  /**
   * @param {{ mime_type: string, data: string }} image
   * @param {string} said Describes the click in the screenshot. The last screenshot has no click.
   */
  #add(image, said) {
    const { steps, form } = this.answer;
    const [name, passed] = [
      controlName(said),
      Math.max(0, ...this.#frames.map(({ step }) => step)),
    ];
    // If the replay had to take another route, a click may match none of the answer's steps.
    const own = steps.findIndex((step, at) => at > passed && controlName(step) === name);
    const end = form
      ? "The form. Nothing was filled in or sent."
      : "The end of the walk. Nothing was changed.";
    const picture = `data:${image.mime_type};base64,${image.data}`;
    const frame =
      name === undefined
        ? { step: steps.length, caption: end, picture }
        : { step: own, caption: steps[own] ?? said, picture };
    const at = this.#frames.push(frame) - 1;
    const onclick = () => {
      this.#isPlaying = false;
      this.#show(at);
    };
    this.#strip.append(
      h("button", { onclick, ariaLabel: frame.caption }, h("img", { src: picture, alt: "" })),
    );
    if (!this.#timer) this.#advance();
  }

  #advance() {
    this.#timer = 0;
    if (!this.#isPlaying || this.#shown + 1 >= this.#frames.length) return;
    this.#show(this.#shown + 1);
    this.#timer = setTimeout(() => this.#advance(), DWELL_MS);
  }

  /** @param {number} at */
  #show(at) {
    const { step, caption, picture } = this.#frames[at];
    this.#shown = at;
    fill(this.#screen, h("img", { src: picture, alt: `The site at this step: ${caption}` }));
    fill(this.#caption, sentence(caption));
    [...this.#strip.children].forEach(
      (thumb, own) => (thumb.ariaCurrent = own === at ? "true" : null),
    );
    [...this.steps.children].forEach(
      (item, own) => (item.ariaCurrent = own === step ? "step" : null),
    );
  }
}
