/** What a lent tab tells the session. */
interface TabEvents {
  /** Sends a CDP event. `child` is the session of one of the tab's frames or workers. */
  emit(method: string, params: any, child?: string): void;
  /** Says that the tab can no longer be shared. */
  end(): void;
}

/** A shared tab that takes CDP commands. */
interface LentTab {
  /** Connects to it, and gives the id of its top frame. `interception` holds the parameters of `Fetch.enable`. */
  attach(interception: Record<string, unknown>): Promise<string>;
  /** Has each of its requests wait for the guard. */
  intercept(): Promise<void>;
  send(method: string, params: any, child?: string): Promise<any>;
  detach(): Promise<void>;
}

/** `Directions` of `extension/asking.rs`. */
interface Directions {
  found: boolean;
  start: string | null;
  steps: { line: string; hover: boolean; writes: boolean }[];
  fields: string[];
  choices: { action: string; name: string }[];
  warnings: string[];
}
