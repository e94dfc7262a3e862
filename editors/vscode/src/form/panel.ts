/** The form's tab. The server judges every value; the page only shows what it says. */

import * as vscode from "vscode";
import { answered, explain, isDismissal } from "../dialogs";
import { createPanel, loadPage } from "../pages/panel";
import type { SlotProblem } from "../protocol";
import { plain } from "../quoting";
import type { Answers, Form, FromPage, ToPage } from "./messages";

export interface Judge<Result> {
  check?(slots: Answers["slots"]): Promise<SlotProblem[]>;
  /** If it throws, the form stays open and shows why. */
  submit(answers: Answers, verb: string): Promise<Result>;
}

/** It gives what submitting gave, once the form has closed. Closing the tab dismisses it. */
export function showForm<Result>(
  form: Form,
  judge: Judge<Result>,
  panel = createPanel("form", plain(form.title)),
): Promise<Result> {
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
    loadPage(panel, "form");
  });
}

/** Show what is too long for a dialog. It gives the verb that the user pressed. */
export async function review(title: string, report: string, verbs: string[]): Promise<string> {
  const form = { title, report, verbs: [...verbs, "Cancel"] };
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
