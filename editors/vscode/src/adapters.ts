/** Importing site adapters: the audit first, then the choice. */

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { requireWorkspaceTrust } from "./consent";
import { input, pickSeveral, tell, type Choice } from "./dialogs";
import { report } from "./documents";
import { review } from "./form/panel";
import type { Adapter, Changes, ImportParams, ImportResult } from "./protocol";
import type { Commands } from "./sidebar/tree";
import { counted, dotted } from "./wording";

export const adapterCommands: Commands = {
  async importAdapters(server) {
    requireWorkspaceTrust();
    const prompt = "A file, a folder, or a git URL with an optional #ref";
    const source = sourceOf((await input({ title: "Import Site Adapters", prompt })).trim());
    const read = (more: ImportParams) =>
      server.askAtLength("Reading adapters", "skillsight.import", { ...source, ...more });
    const audit = await read({ dryRun: true });
    if (audit.imported.length === 0) {
      await vscode.window.showTextDocument(report("Audit.txt", describe(audit)));
      return;
    }
    const several = audit.imported.length > 1;
    await review("Import Site Adapters", describe(audit), several ? "Choose Adapters…" : "Import");
    const chosen = await pickSeveral("Adapters to Import", audit.imported.map(adapterChoice));
    // The audit's digest covers all its adapters, so the chosen ones need a digest of their own.
    const only = chosen.map((adapter) => adapter.id);
    const { digest, imported } = await read({ only, dryRun: true });
    if (!imported.every(({ hash }) => chosen.some((adapter) => adapter.hash === hash))) {
      throw new Error("The source has changed since the audit. Nothing was imported.");
    }
    void tell(describeChanges(await read({ only, digest })));
  },
  async undoImport(server) {
    void tell(
      describeChanges(await server.ask("skillsight.changeAdapters", { action: "rollback" })),
    );
  },
};

export function adapterChoice(adapter: Adapter): Choice<Adapter> {
  const { id, description, hosts, needs, columns } = adapter;
  const returns = columns.length > 0 && `returns ${columns.join(", ")}`;
  const detail = dotted(`Reads ${hosts.join(", ")}`, `needs ${needs}`, returns);
  return { value: adapter, label: id, description, detail };
}

function sourceOf(typed: string): ImportParams {
  if (/^(\w[\w+]+:\/\/|[\w.-]+@[\w.-]+:)/.test(typed)) {
    const [git, ref] = typed.split("#");
    return { git, ref };
  }
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const file = path.resolve(folder, typed.replace(/^~(?=[/\\])/, homedir));
  return { uri: vscode.Uri.file(file).toString() };
}

function describe({ imported, refused }: ImportResult): string {
  const taken = imported.map(adapterChoice).map((each) => {
    return `  ${dotted(each.label, each.description)}\n    ${each.detail ?? ""}`;
  });
  const left = refused.map(({ id, file, line, reason }) => {
    return `  ${dotted(id, file, line !== null && `line ${line}`)}\n    ${reason}`;
  });
  return [
    `${counted(imported.length, "adapter")} can be imported.`,
    ...taken,
    ...(left.length > 0 ? [`\n${left.length} cannot.`, ...left] : []),
    "\nThe scan at import is no sandbox. Import only what you would install.",
  ].join("\n");
}

function describeChanges({ added, changed, removed }: Changes): string {
  return `Adapters: ${added.length} added, ${changed.length} changed, ${removed.length} removed.`;
}
