// Which controls and fields are in which row of a list.

const MAX_ROWS_WITH_CONTROLS = 2000;

/**
 * @returns {object[]} The rows of every collection, as `page::ObservedRow` reads them.
 */
function readRowControls() {
  const root = document.body ? see(document.body, null, 0) : null;
  if (!root) return [];
  const selectorOf = selectorMaker();
  const lists = readContent(root, []).runs;
  const checkboxes = new Map(lists.flatMap((list) => [...rowCheckboxes(list)]));
  const runs = lists.map(({ run }) => run.entries.slice(0, MAX_ROWS_WITH_CONTROLS));
  const everyPart = new Set(runs.flat().flatMap(({ parts }) => parts));
  /** @type {Candidate[]} */
  const candidates = [];
  gatherCandidates(root, candidates);
  const withMenu = new Set(withRightClickMenu(root, candidates).flatMap(({ node, isEntry }) => (isEntry ? [node] : [])));
  const menuOf = (/** @type {VisibleNode} */ node) => [withMenu.has(node) ? rightClickTarget(node, true, selectorOf) : undefined].filter((menu) => menu !== undefined);
  // The items of a tree in a sidebar are in no collection, but their right-click menus act on them.
  const loose = [...withMenu].filter((node) => !everyPart.has(node)).slice(0, MAX_ROWS_WITH_CONTROLS).flatMap(menuOf);
  const rows = runs.flatMap((entries) =>
    linkedItems(entries).map((item, at) => {
      const { parts } = entries[at];
      // The entries of a list inside an entry are rows of their own.
      const isOwn = (/** @type {VisibleNode} */ node) => parts.some((part) => part === closest(node, (up) => everyPart.has(up)));
      /** @type {Candidate[]} */
      const found = [];
      for (const part of parts) gatherCandidates(part, found);
      const controls = found.filter(({ node, kind }) => kind !== "overlong" && isOwn(node));
      const fields = parts.flatMap((part) => gatherFields(part, [])).filter(isOwn);
      const gestures = [...parts.flatMap(menuOf).slice(0, 1), ...selectTarget(parts[0], checkboxes.get(parts[0]), selectorOf)];
      return { item, controls: [...controls.map((one) => describeControl(one, selectorOf)), ...gestures], fields: fields.map(({ el }) => refOf(el)) };
    }),
  );
  return [...rows, ...loose.map((menu) => ({ item: { text: menu.name }, controls: [menu], fields: [] }))];
}
