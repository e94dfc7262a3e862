/** What passes between the extension and the form's page. */

import type { Slot, SlotProblem } from "../protocol";

export interface Answers {
  slots: Record<string, string>;
  notes: string;
}

export interface Form {
  title: string;
  summary: string;
  /** One line on where it comes from and how it runs. */
  facts: string;
  slots: Slot[];
  takesNotes: boolean;
  /** The submit button's label. */
  verb: string;
  given: Answers;
}

export type ToPage =
  | { kind: "form"; form: Form }
  | { kind: "problems"; problems: SlotProblem[]; submitted: boolean }
  | { kind: "file"; key: string; path: string }
  /** The form stays. Without a message, the user has backed out. */
  | { kind: "refused"; message: string };

export type FromPage =
  | { kind: "ready" }
  | { kind: "browse"; key: string }
  | { kind: "check" | "submit"; answers: Answers };
