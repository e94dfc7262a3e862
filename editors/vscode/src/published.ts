/** What a repository's users receive, for the rows of `status`. */

import type { Delivery, SkillStatus, StatusResult } from "./protocol";

/** By the key of a published copy. */
export type Deliveries = Map<string, Delivery[]>;

export function deliveriesIn({ published }: StatusResult): Deliveries {
  return new Map(published.map(({ key, deliveries }) => [key, deliveries]));
}

export function deliveriesOf({ copies }: SkillStatus, published: Deliveries): Delivery[] {
  return copies.map(({ key }) => published.get(key)).find(Boolean) ?? [];
}

export function deliveryLabel(state: string): string {
  return { active: "delivered", unseen: "not delivered" }[state] ?? state;
}
