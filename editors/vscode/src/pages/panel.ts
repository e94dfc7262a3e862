/** The tabs that show a page of ours. */

import * as path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { explain } from "../dialogs";
import type { Shown } from "./shown";

const EXTENSION = vscode.Uri.file(path.dirname(__dirname));

/** The name is that of the page's script, and the end of its view type. */
export function createPanel(name: string, title: string): vscode.WebviewPanel {
  return vscode.window.createWebviewPanel(`skillsight.${name}`, title, vscode.ViewColumn.Active, {
    retainContextWhenHidden: true,
    enableFindWidget: true,
  });
}

export function loadPage({ webview }: vscode.WebviewPanel, name: string): void {
  const address = (file: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(EXTENSION, file)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  webview.options = { enableScripts: true, localResourceRoots: [EXTENSION] };
  webview.html = `<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${policy}">
        <link rel="stylesheet" href="${address("media/pages.css")}">
        <link rel="stylesheet" href="${address(`media/${name}.css`)}">
      </head>
      <body><script src="${address(`dist/${name}.js`)}"></script></body>
    </html>`;
}

/** Send the page its content when it is ready, and again after each change while it is in sight. */
export function keepCurrent<Content>(
  panel: vscode.WebviewPanel,
  onChanged: vscode.Event<void>,
  load: () => Promise<Content>,
): void {
  let sent: Shown<Content> | undefined;
  let loads = 0;

  async function update(): Promise<void> {
    const turn = ++loads;
    const shown: Shown<Content> = await load().then(
      (content) => ({ content }),
      (error: unknown) => ({ failure: explain(error) }),
    );
    if (turn === loads && !isDeepStrictEqual(shown, sent)) {
      sent = shown;
      await panel.webview.postMessage(shown);
    }
  }

  const updateIfVisible = () => panel.visible && update();
  const following = onChanged(updateIfVisible);
  panel.onDidChangeViewState(updateIfVisible);
  panel.webview.onDidReceiveMessage(async ({ kind }: { kind: string }) => {
    if (kind === "ready") {
      sent = undefined;
      await update();
    }
  });
  panel.onDidDispose(() => {
    loads++;
    following.dispose();
  });
}
