/** Importing site adapters: the audit first, then the choice. */

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { requireWorkspaceTrust, withConsent } from "./consent";
import { choose, input, pick, tell, type Choice } from "./dialogs";
import { showReport } from "./documents";
import type { Adapter, Changes, ImportParams } from "./protocol";
import type { Commands } from "./sidebar/tree";
import { dotted } from "./wording";

export const adapterCommands: Commands = {
  async importAdapters(server) {
    requireWorkspaceTrust();
    const prompt = "A file, a folder, or a git URL with an optional #ref";
    const source = sourceOf((await input({ title: "Import Site Adapters", prompt })).trim());
    const result = await withConsent(server, "skillsight.import", { ...source, choose: true });
    if (result.imported.length === 0) {
      await showReport("Audit.txt", result.text);
    } else {
      void tell(describeChanges(result));
    }
  },
  async syncAdapters(server) {
    const { done, text, changes } = await withConsent(server, "skillsight.syncAdapters", {});
    void (done ? tell(describeChanges(changes)) : showReport("Adapters.txt", text));
  },
  async removeAdapter(server) {
    const { adapters } = await server.ask("skillsight/adapters", {});
    const { id } = await pick("Remove a Site Adapter", adapters.map(adapterChoice));
    await choose(`Remove the adapter ${id}?`, "A sync does not bring it back.", ["Remove"]);
    const changes = await server.ask("skillsight.changeAdapters", { action: "remove", id });
    void tell(describeChanges(changes));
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

function describeChanges({ added, changed, removed }: Changes): string {
  return `Adapters: ${added.length} added, ${changed.length} changed, ${removed.length} removed.`;
}
