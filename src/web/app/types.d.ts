// The parts of the server's answers that the app reads. /openapi.json has the tools' whole schemas.

export interface Setting {
  version: string;
  groups: string[];
  writes: boolean;
  has_token: boolean;
  queries: { name: string; description: string; text: string }[];
}

/** A graph that came from a file may lack any of these. */
export interface Report {
  start?: string;
  complete?: boolean;
  stopped?: string;
  states?: number;
  forms?: number;
  downloads?: number;
  visits?: number;
  seconds?: number;
  signed_in?: boolean;
  needs_login?: boolean;
  skipped?: Record<string, number> | number;
  blocked?: Blocked[];
  warnings?: string[];
}

export interface Blocked {
  request: string;
  count: number;
  emptied: string | null;
  allow: string | null;
}

export interface Site {
  host: string;
  summary?: { meta: Report; states?: number; nodes?: number; warnings?: string[] };
  error?: string;
}

/** What a view is shown with. */
export interface Page {
  /** Empty, for the view to fill. */
  root: HTMLElement;
  params: URLSearchParams;
  /** The chosen site. Its host is empty if there is none, which only some views are shown with. */
  site: Site;
  sites: Site[];
  /** The chosen profile, or null for the default one. `sites` are its own. */
  profile: string | null;
  setting: Setting;
  /** Aborted when the user leaves the view. */
  signal: AbortSignal;
  reloadSites(): Promise<Site[]>;
}

export interface View {
  name: string;
  title: string;
  about: string;
  needsSite: boolean;
  /** Whether the view asks for the server's token first, on loopback too. */
  needsToken?: boolean;
  /** The parameters that stay when another site or profile is chosen. */
  keeps?: string[];
  show(page: Page): void | Promise<void>;
}

export interface Field {
  label: string;
  type: string;
  required: boolean;
  options: string[] | null;
  accept: string | null;
  placeholder: string;
  name?: string;
}

export interface Form {
  title: string;
  fields: Field[];
  submitButtons: string[];
}

export interface Answer {
  trigger_label: string;
  action_id: string | null;
  state_id: string;
  state_url: string;
  clicks: number;
  steps: string[];
  opens_at: string | null;
  form: Form | null;
  action_kind: string;
  download_url: string | null;
  commands: string[];
  confidence: string;
  why: string[];
  context: string[];
  skipped: string | null;
  sends: string[];
  note: string | null;
}

export interface HowTo {
  status: string;
  results: Answer[];
  low_confidence?: Answer[];
  taught?: boolean;
  hint?: string;
  candidates?: string[];
  warnings?: string[];
}

export interface FoundView {
  view_label: string;
  view_title: string;
  view_url: string;
  state_id: string;
  distance_clicks: number | null;
  steps: string[] | null;
  items: { text: string }[];
  exact: boolean;
}

export interface Found {
  views: FoundView[];
  exact_views: number;
  loose_views: number;
  total_matches: number;
}

export interface FormEntry {
  label: string;
  title: string | null;
  state_url: string;
  opens_at: string | null;
  clicks: number | null;
  field_count: number | null;
}

export interface Rows {
  columns: string[];
  rows: Record<string, string | number | boolean | null>[];
  truncated: boolean;
  warnings: string[];
}

export interface Difference {
  thing: string;
  change: string;
  name: string;
  detail: string;
  at: string[];
  caused_by?: number;
}

export interface Job {
  status: string;
  job: string;
  host: string;
  report: Report | null;
}

export interface Viewer {
  restore(params: URLSearchParams): void;
  destroy(): void;
}

declare global {
  const pwgViewer: {
    mount(
      element: HTMLElement,
      map: unknown,
      onSelect: (id: string | null, state: Record<string, string | null>) => void,
    ): Viewer;
  };
}

/** A flow's document, or a part of one. The user may have typed anything into it. */
export type Doc = Record<string, any>;

export interface Argument {
  name: string;
  type: string;
  description: string;
  required?: boolean;
  default?: unknown;
  enum?: string[] | null;
  fields?: Argument[] | null;
}

export interface Op {
  op: string;
  summary: string;
  one_of?: string[];
  arguments: Argument[];
}

export interface FlowFormat {
  ops: Op[];
  input_types: string[];
  capabilities: Record<string, boolean>;
  variables: string;
}

export interface SavedFlow {
  id: string;
  name: string | null;
  host: string | null;
  description: string | null;
  error: string | null;
}

export interface RunEvent {
  op: string;
  status: string;
  step?: string;
  message: string;
}

export interface Run {
  id: string | null;
  status: string;
  aborted: string | null;
  dry_run: boolean;
  started_at: string;
  duration_s: number;
  steps: RunEvent[];
  collected: Record<string, unknown>;
  stats: { steps_skipped: number; artifacts_new: number; artifacts_dupe: number };
  warnings: string[];
}

export interface LedgerEntry {
  sha256: string;
  name: string | null;
  size: number | null;
  source: string | null;
  seen_at: string | null;
}
