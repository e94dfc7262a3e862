/** What passes between the extension and the `why` page. */

import type { WhyParams, WhyResult } from "../protocol";

export interface Why {
  /** The page keeps them, and VS Code hands them back after a reload. */
  params: WhyParams;
  result: WhyResult;
}

export type FromPage =
  { kind: "ready" } | { kind: "open"; uri: string } | { kind: "allAgents"; all: boolean };
