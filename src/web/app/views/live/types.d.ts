// What the server says of live sessions.

export interface Session {
  name: string;
  mode: string;
  allow_writes: boolean;
  url: string;
  tabs: number;
  /** Null for a session that an older pwg started. */
  about: { profile: string; sign_in_at: string | null } | null;
}

export interface Dialog {
  type: string;
  message: string;
}

export interface ScreenState {
  version: number;
  tab: number;
  tabs: number;
  frame: { jpeg: string; width: number; height: number } | null;
  failure: string | null;
  url: string;
  can_go_back: boolean;
  working_calls: number;
  dialog: Dialog | null;
  blocked: string[];
  remarks: string[];
}

export interface Point {
  x: number;
  y: number;
}

export type PersonEvent =
  | {
      kind: "pointer";
      change: "move" | "press" | "release";
      at: Point;
      button: string | null;
      clicks?: number;
      modifiers?: number;
    }
  | { kind: "wheel"; at: Point; across: number; down: number }
  | { kind: "keys"; keys: string }
  | { kind: "text"; text: string }
  | { kind: "open"; url: string }
  | { kind: "back" | "reload" | "close_tab" }
  | { kind: "answer"; accept: boolean; text?: string };

export interface Exchange {
  method: string;
  url: string;
  status?: number;
  failure?: string;
  type: string;
  ms?: number;
}

export interface ConsoleMessage {
  level: string;
  text: string;
  source?: string;
}

export interface WalkProgress {
  steps: string[];
  at: number;
  stand: "marked" | "held" | "at_page" | "at_form" | "gone" | "failed";
  cause: string | null;
  warnings: string[];
}
