/** The status bar: how many skills need attention, and the mode. */

import * as vscode from "vscode";
import { explain } from "./dialogs";
import { MODES_GOVERN } from "./modes";
import { counted, needing } from "./phrases";
import type { Picture } from "./picture";
import { plain } from "./quoting";
import type { Server } from "./server";
import { commandId } from "./sidebar/tree";

export function createAttentionItem(server: Server, picture: Picture): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("skills", vscode.StatusBarAlignment.Right, 2);
  item.name = "Skillsight";

  async function update(): Promise<void> {
    item.command = commandId("overview");
    try {
      const { attention, skills, summary } = await picture.whole();
      item.text = attention
        ? `$(warning) ${counted(attention, "skill")} ${needing(attention)}`
        : `$(eye) ${counted(skills.length, "skill")}`;
      item.tooltip = `${plain(summary)} Click for the Overview.`;
    } catch (error) {
      item.text = "$(warning) Skillsight";
      item.tooltip = plain(explain(error));
      if (!server.running) {
        item.tooltip = "The server is not running. Click to start it.";
        item.command = commandId("restart");
      }
    }
    item.show();
    await vscode.commands.executeCommand("setContext", "skillsight.stopped", !server.running);
  }

  return vscode.Disposable.from(item, picture.onChanged(update));
}

export function createModeItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("mode", vscode.StatusBarAlignment.Right, 1);
  item.name = "Skillsight's Mode";
  item.command = commandId("switchMode");

  async function update(): Promise<void> {
    const listing = await server.ask("skillsight/listing", {}).catch(() => undefined);
    if (listing) {
      item.text = `Mode: ${listing.mode}`;
      item.tooltip =
        `${MODES_GOVERN} This one lists ${counted(listing.skills.length, "skill")}, in about ` +
        `${counted(listing.estimatedTokens, "token")}. Click to switch it.`;
      item.show();
    } else {
      item.hide();
    }
  }

  return vscode.Disposable.from(item, server.onChanged(update));
}
