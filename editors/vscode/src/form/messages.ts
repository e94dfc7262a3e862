/** What passes between the extension and the form's page. */

import type { Question, Slot, SlotProblem } from "../protocol";

/** A field that takes any text, and that the server does not judge. */
export interface FreeText {
  label: string;
  help: string;
  value: string;
}

/** What a form is for. One that says so comes back after a reload of the window. */
export type Purpose =
  | { kind: "run"; target: { kind: "service" | "adapter"; id: string } }
  | { kind: "answer"; runId: string; question: Question };

export interface Form {
  purpose?: Purpose;
  title: string;
  summary?: string;
  /** One line on where it comes from and how it runs. */
  facts?: string;
  /** What the user should read before agreeing, in the server's words. */
  report?: string;
  /** The same, where it is somebody's own text and has to be shown as it is. */
  verbatim?: string;
  slots?: Slot[];
  given?: Record<string, string>;
  text?: FreeText;
  /** The buttons' labels. Enter presses the first. */
  verbs: string[];
}

export interface Answers {
  slots: Record<string, string>;
  text: string;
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
  | { kind: "check"; answers: Answers }
  | { kind: "submit"; answers: Answers; verb: string };
