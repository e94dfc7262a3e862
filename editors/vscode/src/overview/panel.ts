/** The Overview's tab, and the commands on the picture that it shares with the Skills view. */

import * as vscode from "vscode";
import { applyCure, switchSkill } from "../cures";
import { attempt, pick } from "../dialogs";
import { compareFiles, openFile } from "../documents";
import { createPanel, keepCurrent, loadPage } from "../pages/panel";
import { tally } from "../phrases";
import type { Picture } from "../picture";
import type { Server } from "../server";
import type { Commands } from "../sidebar/tree";
import { showWhy } from "../why/panel";
import type { FromPage, Overview } from "./messages";

let open: vscode.WebviewPanel | undefined;

export const overviewCommands: Commands = {
  overview(server, _, picture) {
    if (open) {
      open.reveal();
    } else {
      fill(server, picture, createPanel("overview", "Skills Overview"));
    }
  },
  async narrow(_, __, picture) {
    const { hosts } = await picture.whole();
    const choices = hosts.map((host) => ({
      value: host.id,
      label: host.label,
      description: tally(host),
    }));
    await picture.narrowTo(await pick("Narrow to One Agent", choices, "No agent is in use."));
  },
  widen: (_, __, picture) => picture.narrowTo(null),
};

export function restoreOverview(server: Server, picture: Picture): vscode.Disposable {
  return vscode.window.registerWebviewPanelSerializer("skillsight.overview", {
    deserializeWebviewPanel(panel) {
      fill(server, picture, panel);
      return Promise.resolve();
    },
  });
}

function fill(server: Server, picture: Picture, panel: vscode.WebviewPanel): void {
  open?.dispose(); // A tab is restored only when it comes into sight, so there may be a newer one.
  open = panel;
  panel.onDidDispose(() => (open = undefined));
  panel.webview.onDidReceiveMessage((message: FromPage) =>
    attempt(() => obey(server, picture, message)),
  );
  keepCurrent(panel, picture.onChanged, async (): Promise<Overview> => {
    const agents = (await picture.whole()).hosts.map(({ id, label }) => ({ id, label }));
    return { agents, ...(await picture.narrowed()) };
  });
  loadPage(panel, "overview");
}

async function obey(server: Server, picture: Picture, message: FromPage): Promise<void> {
  switch (message.kind) {
    case "narrow":
      return picture.narrowTo(message.agent);
    case "open":
      return openFile(message.uri);
    case "why":
      showWhy(server, message.skill);
      return;
    case "compare":
      return compareFiles(message.left, message.right, message.title);
    case "switch": {
      const { agent } = await picture.narrowed();
      return switchSkill(server, message.on ? "enable" : "disable", message.name, agent);
    }
    case "cure":
      return applyCure(server, message.cure);
  }
}
