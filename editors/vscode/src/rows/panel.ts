/** The tab that shows an adapter's rows. A run has at most one. */

import type * as vscode from "vscode";
import { createPanel, loadPage } from "../pages/panel";
import type { Run } from "../protocol";
import { plain } from "../quoting";
import { counted } from "../wording";

const panels = new Map<string, vscode.WebviewPanel>();

export function showRows({ runId, target }: Run, table: string[][]): void {
  if (panels.has(runId)) {
    return panels.get(runId)?.reveal();
  }
  const panel = createPanel("rows", `${plain(target.id)}: ${counted(table.length - 1, "row")}`);
  panels.set(runId, panel);
  panel.onDidDispose(() => panels.delete(runId));
  panel.webview.onDidReceiveMessage(() => panel.webview.postMessage(table));
  loadPage(panel, "rows");
}
