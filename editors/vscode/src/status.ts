/** The status bar item: the mode, and how many skills a model is offered in it. */

import * as vscode from "vscode";
import type { Server } from "./server";
import { commandId } from "./sidebar/tree";
import { counted } from "./wording";

export function createStatusItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("mode", vscode.StatusBarAlignment.Right);
  item.name = "Skillsight";

  async function update(): Promise<void> {
    const listing = await server.ask("skillsight/listing", {}).catch(() => undefined);
    if (listing) {
      const skills = counted(listing.skills.length, "skill");
      item.text = `$(eye) ${listing.mode} · ${skills}`;
      item.tooltip =
        `Skillsight offers a model ${skills} in this mode, in about ` +
        `${listing.estimatedTokens} tokens. Click to switch the mode.`;
      item.command = commandId("switchMode");
    } else {
      item.text = "$(warning) Skillsight";
      item.tooltip = "The server is not running. Click to start it.";
      item.command = commandId("restart");
    }
    item.show();
    await vscode.commands.executeCommand("setContext", "skillsight.stopped", !listing);
  }

  return vscode.Disposable.from(item, server.onChanged(update));
}
