/** Forms come back after a reload of the window, with all that was typed. */

import * as vscode from "vscode";
import { attempt } from "../dialogs";
import { runFromForm } from "../running";
import type { Server } from "../server";
import { answerFromForm } from "../workflows";
import type { Form } from "./messages";

export function restoreForms(server: Server): vscode.Disposable {
  return vscode.window.registerWebviewPanelSerializer("skillsight.form", {
    deserializeWebviewPanel(panel, form: Form | undefined) {
      const purpose = form?.purpose;
      if (form && purpose?.kind === "run") {
        void attempt(() => runFromForm(server, { ...form, purpose }, panel));
      } else if (form && purpose?.kind === "answer") {
        void attempt(() => answerFromForm(server, { ...form, purpose }, panel));
      } else {
        panel.dispose(); // A preview's request has gone with the old window.
      }
      return Promise.resolve();
    },
  });
}
