/** Fixes that the server makes in a saved file, because no edit of the text can. */

import * as vscode from "vscode";
import { warn } from "./dialogs";
import type { Params, Server } from "./server";

const BYTE_ORDER_MARK = "\ufeff";

export async function fixSaved(server: Server, params: Params<"skillsight.fix">): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!params.only && editor?.document.isDirty) await editor.document.save();
  const before = editor?.document.getText() ?? "";
  const { fixed, failed } = await server.ask("skillsight.fix", params);
  for (const { reason } of failed) void warn(reason);
  const lostMark = fixed.some(({ codes }) => codes.includes("byte-order-mark"));
  if (lostMark && editor && editor === vscode.window.activeTextEditor && !editor.document.isDirty) {
    await makeUndoable(editor, BYTE_ORDER_MARK + before);
  }
}

/** VS Code keeps a mark with the file's encoding, out of Undo's reach. As a character it is in. */
async function makeUndoable(editor: vscode.TextEditor, original: string): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.files.revert");
  const { document, selections } = editor;
  for (const text of [original, document.getText()]) {
    const whole = document.validateRange(new vscode.Range(0, 0, document.lineCount, 0));
    await editor.edit((edit) => edit.replace(whole, text));
  }
  editor.selections = selections;
  await document.save();
  vscode.window.setStatusBarMessage("Removed the byte order mark. Undo brings it back.", 8000);
}
