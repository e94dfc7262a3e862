/** The tab that explains one name. */

import * as vscode from "vscode";
import { attempt } from "../dialogs";
import { openFile } from "../documents";
import { createPanel, keepCurrent, loadPage } from "../pages/panel";
import type { WhyParams } from "../protocol";
import type { Server } from "../server";
import type { SkillRef } from "../sidebar/tree";
import type { FromPage, Why } from "./messages";

const panels = new Map<string, vscode.WebviewPanel>();

/** A published skill's row may have its place added to its name, so that one goes by its key. */
export function showWhy(server: Server, skill: Pick<SkillRef, "name"> & Partial<SkillRef>): void {
  const name = skill.level === "published" && skill.key ? skill.key : skill.name;
  const open = panels.get(name);
  if (open) {
    open.reveal();
  } else {
    fill(server, createPanel("why", `Why ${skill.name}`), { name });
  }
}

export function restoreWhy(server: Server): vscode.Disposable {
  return vscode.window.registerWebviewPanelSerializer("skillsight.why", {
    deserializeWebviewPanel(panel, params: WhyParams | undefined) {
      if (params) {
        fill(server, panel, params);
      } else {
        panel.dispose(); // It had not shown anything yet.
      }
      return Promise.resolve();
    },
  });
}

function fill(server: Server, panel: vscode.WebviewPanel, params: WhyParams): void {
  panels.set(params.name, panel);
  panel.onDidDispose(() => panels.delete(params.name));
  panel.webview.onDidReceiveMessage(async (message: FromPage) => {
    if (message.kind === "open") {
      await attempt(() => openFile(message.uri));
    } else if (message.kind === "allAgents") {
      params = { ...params, all: message.all };
      server.refresh();
    }
  });
  keepCurrent(panel, server.onChanged, async (): Promise<Why> => {
    return { params, result: await server.ask("skillsight/why", params) };
  });
  loadPage(panel, "why");
}
