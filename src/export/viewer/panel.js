// The side panel. It gives keyboard access to everything that the drawing shows.

/** A list shows this many rows, and the rest on request. */
const FIRST_ROWS = 12;

/** @type {Record<string, string>} */
const WHY_SKIPPED = {
  sign_out: "it signs the user out",
  destructive: "it deletes or undoes something",
  write: "it changes something",
  action: "links like it perform an action",
};

/**
 * @param {string} title
 * @param {Child[]} children
 */
function section(title, ...children) {
  return element("section", {}, element("h3", {}, title), ...children);
}

/** @param {MapField} field */
function fieldRow({ label, name, placeholder, kind, required, options, accept }) {
  const more = options && options.length > 6 ? ` and ${options.length - 6} more` : "";
  const note = options?.length ? options.slice(0, 6).join(", ") + more : accept;
  const mark = required && element("abbr", { title: "Required" }, " *");
  return element(
    "li",
    {},
    element("span", { className: "name" }, label || placeholder || name || "Unlabelled", mark),
    element("code", {}, kind),
    note && element("span", { className: "note" }, note),
  );
}

/** @param {MapForm} form */
function formSection({ title, secondary, fields, submit_buttons: buttons }) {
  const body = [
    element("ul", { className: "fields" }, ...fields.map(fieldRow)),
    element("p", { className: "buttons" }, ...buttons.map((name) => element("span", {}, name))),
  ];
  const size = counted(fields.length, "field");
  if (!secondary) return section(`Form · ${size}`, ...body);
  const summary = element("summary", {}, `${title || buttons[0] || "Side form"} · ${size}`);
  return element("details", {}, summary, ...body);
}

class Panel {
  element = element("aside", { className: "panel", ariaLabel: "Details", tabIndex: 0 });

  /**
   * @param {SiteMap} map
   * @param {Place[]} places
   * @param {(place: Place) => void} choose
   */
  constructor(map, places, choose) {
    this.map = map;
    this.places = places;
    this.choose = choose;
  }

  /**
   * @param {Child[]} kicker
   * @param {string} title
   * @param {Child[]} children
   */
  #show(kicker, title, ...children) {
    const hadFocus = this.element.contains(document.activeElement);
    const head = [
      element("p", { className: "kicker" }, ...kicker),
      element("h2", { dir: "auto" }, title),
    ];
    this.element.replaceChildren(element("div", {}, ...head, ...children));
    this.element.scrollTop = 0;
    if (hadFocus) this.element.focus();
  }

  /**
   * @param {string} title
   * @param {Place[]} places
   */
  #list(title, places, first = FIRST_ROWS) {
    /** @param {Place} place */
    const row = (place) => {
      const note = place.isScreen
        ? pathOf(place.screen.url)
        : (place.control?.context ?? place.screen.name);
      const onclick = () => this.choose(place);
      return element("button", { className: "row", onclick }, ...placeSummary(place, note));
    };
    const more = element("button", { className: "more" }, `Show ${places.length - first} more`);
    more.onclick = () => {
      const rest = places.slice(first).map(row);
      more.replaceWith(rest.reduce((all, one) => (all.append(one), all), element("div", {})));
      rest[0].focus();
    };
    const rows = places.slice(0, first).map(row);
    return (
      places.length > 0 &&
      section(`${title} · ${places.length}`, ...rows, places.length > first && more)
    );
  }

  /** @param {Place} place */
  #route(place) {
    const line = lineage(place);
    if (line[0] !== this.places[0])
      return section("Route", "The crawl found no clicks that lead here.");
    const steps = line.map((step) => {
      const { control } = step;
      const name = control ? control.name || step.name : pathOf(step.screen.url);
      const verbs = { click: "Click ", hover: "Hover over ", right_click: "Right-click ", choose: "Choose ", scroll: "Scroll to the end of ", expand: "Expand ", select: "Select the row " };
      const isVague = control?.context && control.context !== name && !name.includes(" ");
      return element(
        "li",
        {},
        control ? verbs[control.gesture ?? (control.hover ? "hover" : "click")] : "Go to ",
        element("button", { onclick: () => this.choose(step) }, name),
        isVague && element("span", { className: "note" }, `in ${control.context}`),
      );
    });
    return section(
      `Route · ${counted(line.length - 1, "click")}`,
      element("ol", { className: "route" }, ...steps),
    );
  }

  showSite() {
    const { host, screens, complete, stopped } = this.map;
    const deepest = this.places[screens.findLastIndex((screen) => screen.from)];
    const levels = deepest ? lineage(deepest).length : 1;
    const templates = new Set(screens.map((screen) => screen.template).filter(Boolean)).size;
    /** @type {(count: number, noun: string) => Child} */
    const figure = (count, noun) => {
      const [number, unit] = counted(count, noun).split(" ");
      return count > 0 && element("p", {}, element("b", {}, number), unit);
    };
    const figures = [
      figure(screens.length, "screen"),
      figure(templates, "template"),
      figure(levels, "level"),
    ];
    const cut = stopped.startsWith("hit-") ? "reached one of its limits" : "is not complete";
    const tips = [
      "Click a node for its route and form. Click it again to fold it.",
      "+12 means that twelve more lie behind a node.",
      "×5 stands for five that look alike.",
    ];
    this.#show(
      ["Site map"],
      host,
      element("div", { className: "figures" }, ...figures),
      !complete &&
        stopped &&
        element("p", { className: "notice" }, `The crawl ${cut}, so the app may have more.`),
      element("ul", { className: "tips" }, ...tips.map((tip) => element("li", {}, tip))),
      this.#list(
        "From the start",
        this.places[0].children.toSorted((a, b) => b.children.length - a.children.length),
      ),
    );
  }

  /**
   * Puts a notice above what the panel shows.
   * @param {string} text
   */
  warn(text) {
    this.element.firstElementChild?.prepend(
      element("p", { className: "notice first", role: "alert" }, text),
    );
  }

  /** @param {Kind} kind */
  showKind(kind) {
    const all = this.places.filter((place) => place.kind === kind);
    this.#show(
      [icon(kind), "Whole site"],
      KINDS[kind].plural,
      this.#list("Nearest first", all, 200),
    );
  }

  /** @param {Branch} branch */
  showGroup({ kind, name, places, children }) {
    if (places.length === 0) {
      return this.#show(
        [],
        name,
        this.#list(
          "Screens",
          children.flatMap((child) => child.places),
          200,
        ),
      );
    }
    this.#show([icon(kind), `${places.length} alike`], name, this.#list("Choose one", places, 200));
  }

  /** @param {Place} place */
  showPlace(place) {
    const { kind, name, screen, control } = place;
    const kicker = [icon(kind), KINDS[kind].name];
    const sends =
      control?.sends &&
      section("Tried to send", ...control.sends.map((line) => element("code", {}, line)));
    if (!place.isScreen) {
      const why =
        control?.skipped &&
        `Not clicked, because ${WHY_SKIPPED[control.skipped] ?? "a crawl leaves its kind alone"}.`;
      return this.#show(
        kicker,
        name,
        urlLink(control?.href ?? screen.url),
        why && element("p", { className: "notice" }, why),
        this.#route(place),
        control?.accept && section("Accepts", element("code", {}, control.accept)),
        sends,
      );
    }
    const title = screen.title.join(" · ");
    const links = screen.controls
      .map((at) => this.map.controls[at])
      .filter((link) => !link.siteWide);
    const others = new Set(links.flatMap(({ to }) => (to === null ? [] : this.places[to])));
    for (const known of [place, ...place.children]) others.delete(known);
    const lists = screen.lists.map(({ title, columns, count }) => {
      const note = element("span", { className: "note" }, columns.filter(Boolean).join(", "));
      return element(
        "li",
        {},
        element("span", { className: "name" }, title || "List"),
        element("code", {}, counted(count, "row")),
        note,
      );
    });
    this.#show(
      kicker,
      name,
      title !== name && title && element("p", { className: "note" }, title),
      urlLink(screen.url),
      screen.problem && element("p", { className: "notice" }, screen.problem),
      this.#route(place),
      ...screen.forms.map((at) => formSection(this.map.forms[at])),
      sends,
      this.#list("Opens", place.children),
      this.#list("Also links to", [...others]),
      lists.length > 0 && section("Data", element("ul", { className: "fields" }, ...lists)),
    );
  }
}
