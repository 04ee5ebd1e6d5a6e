/// <reference types="cytoscape" />

// The viewer's data is `SiteMap` in ../map/mod.rs, as JSON. Numbers are positions in its lists.

interface SiteMap {
  host: string;
  complete: boolean;
  stopped: string;
  screens: MapScreen[];
  controls: MapControl[];
  forms: MapForm[];
}

type Kind = "page" | "form" | "dialog" | "panel" | "broken" | "download" | "upload" | "skipped";

interface MapScreen {
  id: string;
  kind: Kind;
  name: string;
  title: string[];
  url: string;
  template: string | null;
  from: [screen: number, control: number] | null;
  controls: number[];
  forms: number[];
  headings: string[];
  lists: { title: string; columns: string[]; count: number }[];
  problem: string | null;
}

interface MapControl {
  /** Every control but a link has one. */
  key?: string;
  kind: Kind | "link";
  name: string;
  to: number | null;
  siteWide: boolean;
  hover: boolean;
  gesture?: "right_click" | "choose" | "scroll" | "expand" | "select";
  context: string | null;
  skipped?: string;
  href?: string;
  accept?: string;
  sends?: string[];
}

interface MapForm {
  title: string;
  secondary: boolean;
  fields: MapField[];
  submit_buttons: string[];
}

interface MapField {
  label: string;
  kind: string;
  name: string | null;
  required: boolean;
  options: string[] | null;
  accept: string | null;
  placeholder: string;
}

/** What can be selected: a screen, or a control that ends a route. */
interface Place {
  id: string;
  kind: Kind;
  name: string;
  /** The screen itself, or the nearest one that has the control. */
  screen: MapScreen;
  /** The control that leads here from the parent, or that this is. */
  control: MapControl | null;
  isScreen: boolean;
  parent: Place | null;
  children: Place[];
}

/** What is drawn as one node: a place, or siblings that are alike. */
interface Branch {
  id: string;
  kind: Kind;
  name: string;
  places: Place[];
  parent: Branch | null;
  children: Branch[];
  /** The number of places below it. */
  below: number;
  /** How much there is to see in and below it. */
  interest: number;
  shown: boolean;
}

interface Tree {
  root: Branch;
  all: Branch[];
  branchOf: Map<Place, Branch>;
}

/** What is selected and turned on, as the parameters of a URL. A default is null. */
type ViewerState = Record<
  "at" | "group" | "kind" | "apart" | "cross" | "navigation" | "unfolded",
  string | null
>;

declare const pwgViewer: { mount: typeof mount };
