/** Telling and asking the user. A question that is dismissed ends its command by throwing. */

import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import type { Preview, Protocol } from "./protocol";
import { plain } from "./quoting";

const SLOW_MILLISECONDS = 1000;

interface Refusal {
  code: Protocol["errorCode"];
  hint: string;
  preview?: Preview;
}

export type Choice<Value> = vscode.QuickPickItem & { value: Value };

export function refusal(error: unknown): Refusal | undefined {
  return error instanceof ResponseError ? (error.data as Refusal | undefined) : undefined;
}

export function isDismissal(error: unknown): boolean {
  return (
    error instanceof vscode.CancellationError ||
    (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled)
  );
}

export function explain(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return `${message} ${refusal(error)?.hint ?? ""}`.trim();
}

/** Do what the user asked for, and report its failure. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!isDismissal(error)) {
      void vscode.window.showErrorMessage(forNotification(explain(error)));
    }
  }
}

export function tell(message: string, ...buttons: string[]): Thenable<string | undefined> {
  return vscode.window.showInformationMessage(forNotification(message), ...buttons);
}

export function warn(message: string, ...buttons: string[]): Thenable<string | undefined> {
  return vscode.window.showWarningMessage(forNotification(message), ...buttons);
}

/**
 * VS Code pops up three notifications in 800 ms, and files any more unseen. If quick requests
 * showed their progress, a few in a row would hide the message that says how they ended.
 */
export function withProgressIfSlow<Result>(
  title: string,
  work: (token: vscode.CancellationToken) => Promise<Result>,
): Promise<Result> {
  const stop = new vscode.CancellationTokenSource();
  const result = work(stop.token);
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (_, token) => {
      token.onCancellationRequested(() => stop.cancel());
      return Promise.allSettled([result]);
    });
  }, SLOW_MILLISECONDS);
  return result.finally(() => clearTimeout(timer));
}

/** A notification turns `[text](command:…)` into a link, and messages quote other people's text. */
function forNotification(message: string): string {
  return plain(message).replaceAll("](", "] (");
}

/** A picker or a test's label turns `$(name)` into an icon, and skills quote shell commands. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([A-Za-z0-9~-]+\)/g, "\\$&");
}

function forPicker<Value>(choice: Choice<Value>): Choice<Value> {
  const shown = (text = "") => withoutIcons(plain(text));
  const { label, description, detail } = choice;
  return { ...choice, label: shown(label), description: shown(description), detail: shown(detail) };
}

/** It gives the label of the button that was pressed. */
export async function choose(question: string, detail: string, labels: string[]): Promise<string> {
  const options = { modal: true, detail: plain(detail) };
  const buttons = labels.map((label) => ({ label, title: plain(label) }));
  return answered(await vscode.window.showWarningMessage(plain(question), options, ...buttons))
    .label;
}

export async function pick<Value>(
  heading: string | Pick<vscode.QuickPickOptions, "title" | "placeHolder" | "ignoreFocusOut">,
  choices: Choice<Value>[],
  ifNone = "There is nothing to choose from.",
): Promise<Value> {
  if (choices.length === 0) {
    void tell(ifNone);
    throw new vscode.CancellationError();
  }
  const titled = typeof heading === "string" ? { title: heading } : heading;
  const options = { ...titled, matchOnDescription: true, matchOnDetail: true };
  return answered(await vscode.window.showQuickPick(choices.map(forPicker), options)).value;
}

/** All are ticked at first. One alone is not asked about. */
export async function pickSeveral<Value>(
  title: string,
  choices: Choice<Value>[],
): Promise<Value[]> {
  const ticked = choices.map((choice) => ({ ...forPicker(choice), picked: true }));
  const options = { title: plain(title), canPickMany: true, ignoreFocusOut: true } as const;
  const chosen = ticked.length > 1 ? await vscode.window.showQuickPick(ticked, options) : ticked;
  return answered(chosen?.length ? chosen : undefined).map((choice) => choice.value);
}

export async function input(options: vscode.InputBoxOptions): Promise<string> {
  return answered(await vscode.window.showInputBox({ ignoreFocusOut: true, ...options }));
}

export function answered<Answer>(answer: Answer | undefined): Answer {
  if (answer === undefined) {
    throw new vscode.CancellationError();
  }
  return answer;
}
