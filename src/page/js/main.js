// The entry points that Rust calls.

/**
 * @param {VisibleNode} root
 * @returns {object[]} The dialogs and fixed boxes, as `page::Layer` reads them.
 */
function readLayers(root) {
  const isLayer = (/** @type {VisibleNode} */ node) => node.layer === node && node.size > 0;
  return findAll(root, isLayer).flatMap((layer) => [
    {
      ref: refOf(layer.el),
      dialog: layer.dialog,
      title: layer.dialog ? layerTitle(layer) : "",
      covers: layer.el.offsetWidth * layer.el.offsetHeight > (innerWidth * innerHeight) / 2,
      text: layer.size < 3000 ? textOf(layer) : "",
      asks: findAll(layer, (node) => /^(text|textarea|password|file|select)$/.test(fieldKind(node))).length > 0,
    },
    ...readLayers(layer),
  ]);
}

/**
 * @param {Collection[]} collections
 * @param {Candidate[]} candidates
 * @returns {number} How many pages the rows link to that no drawn link leads to.
 */
function countUndrawnLinks(collections, candidates) {
  const pageOf = (/** @type {{href?: string}} */ { href }) => href?.replace(/#(?![/!]).*/, "");
  const drawn = new Set(candidates.map(pageOf));
  const linked = collections.flatMap(({ items }) => items.flatMap(({ links }) => links ?? [])).map(pageOf);
  return new Set(linked.filter((page) => !drawn.has(page))).size;
}

/**
 * Reads the page.
 * @param {{rows: number, scroll: boolean}} options
 * @returns {Promise<object>} As `page::Observation` reads it.
 */
async function observe(options) {
  const page = {
    url: location.href,
    title: shorten(squash(document.title), 300),
    language: shorten(squash(document.documentElement?.lang), MAX_IDENTIFIER) || undefined,
    is_html: /html/.test(document.contentType),
    script_errors: [...pulse.uncaught],
  };
  const root = document.body && page.is_html ? see(document.body, null, 0) : null;
  if (!root) return page;
  /** @type {string[]} */
  const cuts = [];
  if (lastLook.elements > MAX_ELEMENTS) cuts.push(`Only the first ${MAX_ELEMENTS} elements were read.`);
  if (lastLook.tooDeep) cuts.push(`What is nested more than ${MAX_DEPTH} levels deep was not read.`);
  const selectorOf = selectorMaker();
  const structure = readStructure(root);
  const { blocks, runs } = readContent(root, cuts);
  const { candidates, folded, controls, notes } = readControls(root, selectorOf, cuts);
  const forms = readForms(root, candidates, selectorOf, blocks, cuts);
  const layers = readLayers(root);
  const gesture_targets = readGestureTargets(root, runs, candidates, selectorOf);
  const collections = await readCollections(runs, options, cuts);
  const undrawn_links = options.scroll && runs.some(({ node, run }) => virtualBox(node, run)) ? countUndrawnLinks(collections, candidates) : 0;
  const seen = { ...page, undrawn_links, ...structure, blocks: blocks.concat(readCanvasBlocks(root, cuts)), collections, controls, gesture_targets, folded, forms, layers, frames: readFrames(root), cuts, notes };
  limitObservation(seen, options.rows);
  return seen;
}

/**
 * Sets pwg up in a new document.
 * @param {Stored[] | null} storage What web storage holds when a visit starts; null leaves it alone.
 * @param {boolean} skipsTime Whether time may be skipped.
 * @param {Record<string, (argument: any) => unknown>} [more] Further entry points.
 */
function start(storage, skipsTime, more) {
  if (storage) {
    restoreStorage(storage);
    restoreDatabases(storage);
  }
  installHooks(skipsTime);
  offerEntries(more);
}

/**
 * Defines `__pwg`, through which Rust calls the entry points.
 * @param {Record<string, (argument: any) => unknown>} [more] Further entry points.
 */
function offerEntries(more) {
  /** @type {Record<string, (argument: any) => unknown>} */
  const entries = {
    ...{ observe, quiet, aim, beginAction, dropTimers, select, isSelector, selectContents, readStorage, readSession, hasDatabase, endVisit },
    ...{ saveUrl, saveBlobs, within, shows, readWording, readUrl, kindOfField, readPager, readRoute, readLists, readRecord },
    ...{ nextFillStep, readBack, takesFiles, readMessages, readRowControls, outline, ring, showTogether, readShown },
    ...{ skipTime, readDocumentUse, beginVisit, showRoute, fetchText },
    readLoginFields,
    ...{ chooseOption, scrollToEnd },
    ...{ listPictures, showPicture, restoreScroll },
    ...{ listFrames, enterFrame, aimThroughFrame, centre },
    ...more,
  };
  /** @type {(name: string, argument: unknown) => Promise<string>} */
  const call = async (name, argument) => native.stringify((await entries[name](argument)) ?? null);
  const element = (/** @type {number} */ ref) => referred[ref]?.deref();
  Object.defineProperty(window, "__pwg", { value: Object.assign(call, { element, takeUnsearched, adoptRoot }) });
}
