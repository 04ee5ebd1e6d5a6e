// A run that this tab has started. It goes on while other views are shown.

/** @import { Doc, Run, RunEvent } from "../../types" */
/** @import { Draft } from "./draft.js" */
import { attend, get, wasAborted } from "../../api.js";
import { announce } from "../../parts/work.js";
import { linkTo } from "../../place.js";
import { flowPath } from "./document.js";
import { Log } from "./log.js";

/** How often, and how many times, the record of a stopped run is asked for. */
const [POLL, POLLS] = [300, 100];

/** Fires `change` at each step, and `end` once. */
export class FlowRun extends EventTarget {
  isGoing = true;
  /** @type {string | undefined} The path of the step that it has reached. */
  step;
  log = new Log();
  #stopper = new AbortController();
  #hasBegun = false;
  /** @type {AbortSignal | undefined} That of the last view which showed how it goes. */
  #watcher;
  /** @type {HTMLElement | undefined} */
  #notice;

  /**
   * @param {Draft} draft
   * @param {Doc} args The arguments of `flow_run`.
   */
  constructor(draft, args) {
    super();
    this.#attend(draft, args)
      .catch((error) => this.log.cut(error, this.#hasBegun && !args.dry_run))
      .then(() => {
        [this.isGoing, this.step] = [false, undefined];
        if (this.#watcher?.aborted) {
          const link = linkTo("flows", { host: args.host, ...draft.place, profile: args.profile });
          const [title, tone] = this.log.outcome;
          this.#notice = announce({ link, name: args.doc.name }, { title, tone });
        }
        this.dispatchEvent(new Event("change"));
        this.dispatchEvent(new Event("end"));
      });
  }

  /**
   * Says that a view shows how the run ends until `signal` fires, so that no notice is needed.
   * @param {AbortSignal} signal
   */
  watch(signal) {
    this.#watcher = signal;
    this.#notice?.remove();
  }

  stop() {
    if (!this.isGoing) return;
    this.log.stopping();
    this.#stopper.abort();
  }

  /**
   * @param {Draft} draft
   * @param {Doc} args
   */
  async #attend(draft, args) {
    if (args.dry_run) return this.log.finish(await this.#stream("/app/run", args));
    const runs = `${flowPath(await draft.identify(args.doc))}/runs`;
    /** @type {Run[]} */
    const earlier = await get(runs);
    const run = await this.#stream(runs, args).catch(async (error) => {
      const record = wasAborted(error) && this.#hasBegun && (await recordAfter(earlier, runs));
      if (!record) throw error;
      record.steps.slice(this.log.length).forEach((event) => this.log.add(event));
      return record;
    });
    this.log.finish(run);
  }

  /**
   * @param {string} path
   * @param {Doc} args
   * @returns {Promise<Run>}
   */
  #stream(path, args) {
    /** @param {RunEvent} event */
    const onstep = (event) => {
      [this.#hasBegun, this.step] = [true, event.step];
      this.log.add(event);
      this.dispatchEvent(new Event("change"));
    };
    return attend(path, args, onstep, this.#stopper.signal);
  }
}

/**
 * Waits for the record of a run that was stopped, which says what the site had been sent.
 * @param {Run[]} earlier The flow's runs before it began.
 * @param {string} path
 * @returns {Promise<Run | null>} Null if none comes, or if other runs have ended as well.
 */
async function recordAfter(earlier, path) {
  for (let polls = 0; polls < POLLS; polls += 1) {
    /** @type {Run[]} */
    const runs = await get(path);
    const added = runs.filter(({ id }) => !earlier.some((run) => run.id === id));
    if (added.length > 1) return null;
    if (added[0]?.status === "aborted") return get(`/app/runs/${added[0].id}`);
    if (added.length > 0) return null;
    await new Promise((resolve) => setTimeout(resolve, POLL));
  }
  return null;
}
