// What the Actions view reads of the server's answers.

export interface Action {
  id: string;
  name: string;
  kind: string;
  area: string;
  writes: boolean;
  /** The kind of record that it acts on. */
  on: string | null;
  labels: string[];
}

export interface Schema {
  type: string;
  enum?: string[];
  items?: Schema;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
}

export interface ActionField {
  name: string;
  schema: Schema;
  required: boolean;
  /** Null for an argument of pwg's own, such as the record. */
  on_page: { label: string; kind: string; placeholder: string; options: string[] } | null;
}

export interface ActionForm extends Action {
  url: string;
  fields: ActionField[];
  /** The names of the records that the crawl saw. */
  records: string[];
}

export type Mode = "dry_run" | "run" | "send";

export type Values = Record<string, string | string[]>;

export interface Step {
  line: string;
  role: string;
  status: string;
  reason?: string;
  blocked?: string[];
}

export interface ListData {
  title: string;
  columns: string[];
  rows: (Record<string, string> & { links: { text: string; href: string }[] })[];
  page: number;
  more: boolean;
}

export interface RecordData {
  fields: Record<string, string>;
  text: string;
  truncated: boolean;
}

export interface Performed {
  status: string;
  steps: Step[];
  arrived: boolean;
  submitted: boolean;
  sent: string[];
  validation_errors: { field?: string; message: string }[];
  messages: string[];
  record?: { name?: string; url?: string };
  url?: string;
  data?: ListData | RecordData;
  file?: string;
  error?: string;
  warnings: string[];
}
