// The kinds of node. Each has an icon as well as a colour, which is in viewer.css.

/**
 * `icon` is a stroked SVG path on a 16×16 grid. `interest` is the kind's priority in the overview.
 * @type {Record<Kind, { name: string, plural: string, interest: number, icon: string }>}
 */
const KINDS = {
  page: { name: "Page", plural: "Pages", interest: 3, icon: "M4 2h5l3 3v9H4zM9 2v3h3" },
  form: {
    name: "Form",
    plural: "Forms",
    interest: 4,
    icon: "M3 13l.6-3L11 2.6 13.4 5 6 12.4zM9.5 4l2.5 2.5",
  },
  dialog: { name: "Dialog", plural: "Dialogs", interest: 4, icon: "M2 3h12v10H2zM2 6h12" },
  panel: {
    name: "Menu or panel",
    plural: "Menus and panels",
    interest: 0.5,
    icon: "M3 4h10M3 8h10M3 12h10",
  },
  download: {
    name: "Download",
    plural: "Downloads",
    interest: 3,
    icon: "M8 2v8M5 7l3 3 3-3M3 13.5h10",
  },
  upload: { name: "Upload", plural: "Uploads", interest: 4, icon: "M8 10V2M5 5l3-3 3 3M3 13.5h10" },
  skipped: {
    name: "Skipped",
    plural: "Skipped",
    interest: 1,
    icon: "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM4.2 4.2l7.6 7.6",
  },
  broken: {
    name: "Broken",
    plural: "Broken",
    interest: 2,
    icon: "M8 2l6 11.5H2zM8 6.5v3M8 11.5v.1",
  },
};

const KIND_ORDER = /** @type {Kind[]} */ (Object.keys(KINDS));

/**
 * @param {Kind} kind
 * @param {string} colour
 */
function iconUrl(kind, colour) {
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64" viewBox="0 0 16 16">` +
    `<path d="${KINDS[kind].icon}" fill="none" stroke="${colour}" stroke-width="1.5" ` +
    `stroke-linecap="round" stroke-linejoin="round"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}
