/** What the side bar's views have in common. */

import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { explain } from "../dialogs";
import type { Picture } from "../picture";
import type { Cure, Job, Run, Service, Skill } from "../protocol";
import { plain } from "../quoting";
import type { Server } from "../server";

const MINUTE = 60_000;

export const LEVELS: Record<string, Heading> = {
  project: { label: "Project", icon: "repo" },
  home: { label: "Home", icon: "home" },
  config: { label: "Configured", icon: "gear" },
  builtin: { label: "Built in", icon: "package" },
};

/** The rest is known only of a skill in Skillsight's own listing. */
export type SkillRef = Pick<Skill, "name" | "key" | "uri"> & Partial<Skill>;

/** A row holds what it shows, and a command that is started from it acts on that. */
export interface Row extends Omit<vscode.TreeItem, "resourceUri"> {
  children?: Row[];
  service?: Service;
  skill?: SkillRef;
  /** The one agent that the row is about, if not all that are in use. */
  agent?: string | null;
  cures?: Cure[];
  run?: Run;
  job?: Job;
}

/** By the end of their ids. From the palette they get no row, and ask. */
export type Commands = Record<
  string,
  (server: Server, row: Row | undefined, picture: Picture) => unknown
>;

export interface Heading {
  label: string;
  icon: string;
}

export interface Content {
  rows: Row[];
  /** Beside the view's title. */
  description?: string;
  /** Above its rows. */
  message?: string;
  /** Whether it states an age, which grows without any news from the server. */
  ages?: boolean;
}

/** The server's own commands have the ids `skillsight.*`. */
export function commandId(name: string): string {
  return `skillsight.action.${name}`;
}

export function createView(
  id: string,
  server: Server,
  load: (server: Server) => Promise<Content>,
  onChanged = server.onChanged,
): vscode.TreeView<Row> {
  const changed = new vscode.EventEmitter<void>();
  let shown: Row[] = [];
  let ticked = false;
  let loads = 0;
  let ageing: NodeJS.Timeout | undefined;
  const view = vscode.window.createTreeView<Row>(id, {
    manageCheckboxStateManually: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: treeItem,
      getChildren: (parent) => (parent ? parent.children : shown),
    },
  });

  // VS Code loses a click on a view that it is redrawing, so that happens only for new rows.
  async function update(): Promise<void> {
    const turn = ++loads;
    const { rows, description, message, ages } = await load(server).catch(
      (error: unknown): Content => ({
        rows: [],
        message: server.running ? explain(error) : "",
      }),
    );
    if (turn === loads) {
      clearTimeout(ageing);
      ageing = ages ? setTimeout(() => void updateIfVisible(), MINUTE) : undefined;
      Object.assign(view, { description, message: message && plain(message) });
      if (ticked || !isDeepStrictEqual(rows, shown)) {
        [shown, ticked] = [rows, false];
        changed.fire();
      }
    }
  }

  const updateIfVisible = () => view.visible && update();
  onChanged(updateIfVisible);
  view.onDidChangeVisibility(updateIfVisible);
  view.onDidChangeCheckboxState(() => (ticked = true)); // If the server refuses, the box goes back.
  return view;
}

function treeItem(row: Row): vscode.TreeItem {
  const description = typeof row.description === "string" && plain(row.description);
  return Object.assign(new vscode.TreeItem(""), row, { description });
}

/** A heading with its rows, or nothing if there are none. */
export function group(
  { label, icon: name }: Heading,
  children: Row[],
  count = children.length,
): Row[] {
  const collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
  const heading = { id: label, label, description: String(count), iconPath: icon(name) };
  return children.length > 0 ? [{ ...heading, children, collapsibleState }] : [];
}

/** A click on the row starts this command. */
export function clicking(name: string, row: Row): Row {
  return { ...row, command: { title: name, command: commandId(name), arguments: [row] } };
}

export function box(ticked: boolean, tooltip: string): Row["checkboxState"] {
  const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
  return {
    state: ticked ? Checked : Unchecked,
    tooltip,
    accessibilityInformation: { label: tooltip },
  };
}

export function icon(name: string, color?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, color === undefined ? undefined : new vscode.ThemeColor(color));
}

export const WARNING = icon("warning", "list.warningForeground");
export const ERROR = icon("error", "list.errorForeground");
