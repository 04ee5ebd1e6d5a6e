// The search box. It looks in names, titles, URLs, headings and the fields of forms.

const MOST_RESULTS = 40;

/**
 * A place's searchable texts, highest ranking first, each with the note to show in a result.
 * @param {Place} place
 * @param {SiteMap} map
 */
function searchTexts({ name, screen, control, isScreen }, map) {
  const where = pathOf(screen.url);
  const texts = [[name, where]];
  if (isScreen) {
    const fields = screen.forms.flatMap((at) =>
      map.forms[at].secondary ? [] : map.forms[at].fields,
    );
    texts.push(
      [`${screen.title.join(" ")} ${control?.name ?? ""}`, where],
      ...fields.map(({ label }) => [label, `Field: ${label}`]),
      ...screen.headings.map((heading) => [heading, `Heading: ${heading}`]),
    );
  }
  texts.push([isScreen ? where : (control?.href ?? ""), where]);
  return texts.map(([text, note]) => ({ text: folded(text), note }));
}

/**
 * Returns a function that finds the places containing every word of a query. Results are sorted by
 * match quality, then by distance from the start page.
 * @param {Place[]} places
 * @param {SiteMap} map
 */
function makeFinder(places, map) {
  /** @type {ReturnType<typeof searchTexts>[] | undefined} */
  let index;
  /** @param {string} query */
  return (query) => {
    index ??= places.map((place) => searchTexts(place, map));
    const words = folded(query).split(/\s+/).filter(Boolean);
    const found = index.flatMap((texts, at) => {
      const hits = words.map((word) => texts.findIndex(({ text }) => text.includes(word)));
      if (hits.length === 0 || hits.includes(-1)) return [];
      const weakest = Math.max(...hits);
      const rank = texts[0].text === words.join(" ") ? -1 : Math.min(weakest, 2);
      const best = Math.min(...hits, 2);
      return [{ place: places[at], note: texts[weakest].note, rank, best }];
    });
    return found.sort((a, b) => a.rank - b.rank || a.best - b.best);
  };
}

/**
 * @param {ReturnType<typeof makeFinder>} find
 * @param {(place: Place) => void} choose
 */
function searchBox(find, choose) {
  const list = element("div", {
    id: "pwg-results",
    role: "listbox",
    ariaLabel: "Results",
    tabIndex: -1,
  });
  const status = element("p", { className: "note", role: "status" });
  const popup = element("div", { className: "results", hidden: true }, list, status);
  const placeholder = "Search pages, forms and fields  ( / )";
  const input = element("input", {
    type: "search",
    role: "combobox",
    ariaLabel: "Search",
    placeholder,
  });
  input.setAttribute("aria-controls", list.id);
  let active = 0;

  /** @param {boolean} open */
  const setOpen = (open) => {
    popup.hidden = !open;
    input.ariaExpanded = String(open);
  };
  /** @param {number} wanted */
  const activate = (wanted) => {
    const options = [...list.children];
    active = (wanted + options.length) % options.length || 0;
    options.forEach((option, at) => (option.ariaSelected = String(at === active)));
    input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
    options[active]?.scrollIntoView({ block: "nearest" });
  };
  const update = () => {
    const found = find(input.value);
    const options = found.slice(0, MOST_RESULTS).map(({ place, note }, at) => {
      const onclick = () => {
        setOpen(false);
        choose(place);
      };
      const option = { id: `pwg-result-${at}`, className: "row", role: "option", onclick };
      return element("div", option, ...placeSummary(place, note));
    });
    list.replaceChildren(...options);
    const cut = found.length > MOST_RESULTS ? `The best ${MOST_RESULTS} of ` : "";
    status.textContent = found.length
      ? cut + counted(found.length, "result")
      : "Nothing has all of these words.";
    setOpen(input.value.trim() !== "");
    activate(0);
  };
  for (const event of ["input", "focus"]) input.addEventListener(event, update);
  input.onkeydown = (event) => {
    if (popup.hidden) return;
    if (event.key === "ArrowDown") activate(active + 1);
    else if (event.key === "ArrowUp") activate(active - 1);
    else if (event.key === "Enter") list.children[active]?.dispatchEvent(new Event("click"));
    else if (event.key === "Escape") setOpen(false);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  input.onblur = () => setOpen(false);
  popup.onmousedown = (event) => event.preventDefault(); // A blur would close the list.
  setOpen(false);
  return { box: element("div", { className: "search" }, input, popup), input };
}
