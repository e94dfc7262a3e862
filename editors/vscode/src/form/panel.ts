/** The form's tab. The server judges every value; the page only shows what it says. */

import * as path from "node:path";
import * as vscode from "vscode";
import { answered, explain, isDismissal } from "../dialogs";
import type { SlotProblem } from "../protocol";
import type { Answers, Form, FromPage, ToPage } from "./messages";

const EXTENSION = vscode.Uri.file(path.dirname(__dirname));

export interface Judge<Result> {
  check?(slots: Answers["slots"]): Promise<SlotProblem[]>;
  /** If it throws, the form stays open and shows why. */
  submit(answers: Answers, verb: string): Promise<Result>;
}

/** It gives what submitting gave, once the form has closed. Closing the tab dismisses it. */
export function showForm<Result>(form: Form, judge: Judge<Result>): Promise<Result> {
  const panel = vscode.window.createWebviewPanel(
    "skillsight.form",
    form.title,
    vscode.ViewColumn.Active,
    { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [EXTENSION] },
  );
  const { webview } = panel;
  return new Promise((resolve, reject) => {
    const answer = answerer(form, judge, (result) => {
      resolve(result);
      panel.dispose();
    });
    webview.onDidReceiveMessage(async (message: FromPage) => {
      const reply = await answer(message).catch((error: unknown): ToPage => {
        return { kind: "refused", message: isDismissal(error) ? "" : explain(error) };
      });
      if (reply) {
        await webview.postMessage(reply);
      }
    });
    panel.onDidDispose(() => reject(new vscode.CancellationError()));
    webview.html = page(webview);
  });
}

/** Show what is too long for a dialog. It gives the verb that the user pressed. */
export async function review(title: string, preview: string, verbs: string[]): Promise<string> {
  const form = { title, preview, verbs: [...verbs, "Cancel"] };
  const pressed = await showForm(form, { submit: (_, verb) => Promise.resolve(verb) });
  return answered(verbs.find((verb) => verb === pressed));
}

function answerer<Result>(form: Form, judge: Judge<Result>, done: (result: Result) => void) {
  let checks = 0;
  return async (message: FromPage): Promise<ToPage | undefined> => {
    if (message.kind === "ready") {
      return { kind: "form", form };
    }
    if (message.kind === "browse") {
      const [file] = (await vscode.window.showOpenDialog({ openLabel: "Choose" })) ?? [];
      return file && { kind: "file", key: message.key, path: slotPath(file) };
    }
    const turn = ++checks;
    const problems = (await judge.check?.(message.answers.slots)) ?? [];
    if (message.kind === "check") {
      return turn === checks ? { kind: "problems", problems, submitted: false } : undefined;
    }
    if (problems.length > 0) {
      return { kind: "problems", problems, submitted: true };
    }
    done(await judge.submit(message.answers, message.verb));
    return undefined;
  };
}

/** The server counts a relative path from the first folder, wherever it has that. */
function slotPath(file: vscode.Uri): string {
  const inFirst = vscode.workspace.getWorkspaceFolder(file)?.index === 0;
  return inFirst ? vscode.workspace.asRelativePath(file, false) : file.fsPath;
}

function page(webview: vscode.Webview): string {
  const address = (file: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(EXTENSION, file)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${policy}">
        <link rel="stylesheet" href="${address("media/form.css")}">
      </head>
      <body><script src="${address("dist/page.js")}"></script></body>
    </html>`;
}
