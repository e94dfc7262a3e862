/** The view of service skills. */

import type { Service } from "../protocol";
import type { Server } from "../server";
import { card, dotted } from "../wording";
import {
  clicking,
  ERROR,
  group,
  icon,
  WARNING,
  type Content,
  type Heading,
  type Row,
} from "./tree";

export const SOURCES: Record<string, Heading> = {
  cloud_catalog: { label: "Catalog", icon: "cloud" },
  local_custom: { label: "Local", icon: "repo" },
  builtin: { label: "Built in", icon: "package" },
};

export async function services(server: Server): Promise<Content> {
  const { items, problems, origin, status, failure } = await server.ask("skillsight/services", {});
  const groups = Object.entries(SOURCES).flatMap(([source, heading]) =>
    group(heading, items.filter((item) => item.source === source).map(row)),
  );
  const faults = problems.map(({ item, message, severity }) => ({
    label: item,
    description: message,
    tooltip: card(item, message),
    iconPath: severity === "error" ? ERROR : WARNING,
  }));
  return {
    rows: [...groups, ...group({ label: "Problems in the catalog", icon: "report" }, faults)],
    ages: origin === "cache",
    message: origin === "cache" || failure ? `${status} ${failure ?? ""}`.trim() : undefined,
  };
}

function row(service: Service): Row {
  const { id, title, summary, outputHint, runnerType, version } = service;
  const inCloud = service.executionLocation === "cloud_required";
  const instant = runnerType === "instant";
  return clicking("run", {
    service,
    id: `service ${id}`,
    label: title,
    description: dotted(!instant && runnerType, inCloud && "in the cloud"),
    tooltip: card(title, summary, outputHint, `\`/${id}\` · version ${version}`),
    iconPath: icon(instant ? "play-circle" : "calendar"),
  });
}
