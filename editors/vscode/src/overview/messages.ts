/** What passes between the extension and the Overview. */

import type { Cure, SkillStatus, StatusResult } from "../protocol";

export interface Overview {
  status: StatusResult;
  /** All that are in use, also while the status is narrowed to one. */
  agents: { id: string; label: string }[];
  agent: string | null;
}

export type FromPage =
  | { kind: "ready" }
  | { kind: "narrow"; agent: string | null }
  | { kind: "open"; uri: string }
  | { kind: "why"; skill: Pick<SkillStatus, "name" | "key" | "level"> }
  | { kind: "compare"; left: string; right: string; title: string }
  | { kind: "switch"; name: string; on: boolean }
  | { kind: "cure"; cure: Cure };
