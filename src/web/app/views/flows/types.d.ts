// What the Flows view reads from the server, besides the types of ../../types.d.ts.

import type { FlowFormat, SavedFlow } from "../../types";

/** A flow that has runs or files, and is not saved. */
export interface UnsavedFlow {
  id: string;
  name: string | null;
}

export interface Flows {
  saved: SavedFlow[];
  unsaved: UnsavedFlow[];
  format: FlowFormat;
}

/** A flow as the server has it. The revision is empty if it is not saved. */
export interface Version {
  text: string;
  revision: string;
}
