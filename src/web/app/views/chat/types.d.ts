// What the chat's routes give.

import { Answer, Found } from "../../types";

export interface Listing {
  chats: { id: string; name?: string | null; updated?: string; is_damaged?: boolean }[];
  /** How many more chats the token would show. */
  hidden: number;
  model: { name: string; disclosure: string } | null;
}

export interface Chat {
  id: string;
  name: string | null;
  turns: Turn[];
  snapshot: string | null;
}

export interface Turn {
  question: string;
  model: string | null;
  snapshot?: string | null;
  /** Whether a draft has a mask where the flow that was sent has a secret. */
  is_flow_masked?: boolean;
  parts: Part[];
  ending: "running" | "complete" | "stopped" | "cut" | "failed";
  failure?: { error: string; hint?: string; path?: string } | null;
}

export type MarkdownNode = string | { tag: string; start?: number; children: MarkdownNode[] };

export interface Route {
  answer: Answer;
  /** The arguments that find the answer again. A model may have given others than a goal. */
  asked: { goal: string; index: number };
}

export interface Lookup {
  kind: "lookup";
  tool: string;
  subject: string | null;
  error: string | null;
  is_refused: boolean;
}

export interface Draft {
  kind: "flow";
  document: string;
  may_write: boolean;
  warnings: string[];
}

export type Part =
  | { kind: "text"; nodes: MarkdownNode[] }
  | { kind: "note"; text: string }
  | { kind: "routes"; is_sure: boolean; routes: Route[] }
  | { kind: "places"; found: Found & { query: string }; routes: Route[] }
  | Lookup
  | Draft;

/** The flow editor, for a chat that drafts into it. */
export interface FlowEditor {
  read(): string;
  write(text: string): void;
}

/** What the parts of a reply can have their chat do. */
export interface Commands {
  isDrafting: boolean;
  ask(text: string, action?: string): void;
  useDraft(document: string): void;
}
