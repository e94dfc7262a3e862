/** Read-only documents: the server's files that this machine lacks, and reports. */

import * as vscode from "vscode";
import { explain } from "./dialogs";
import type { Server } from "./server";

const FILES = "skillsight";
const REPORTS = "skillsight-report";

const reports = new Map<string, string>();
const reportChanged = new vscode.EventEmitter<vscode.Uri>();

export function provideDocuments(server: Server): vscode.Disposable {
  const fileChanged = new vscode.EventEmitter<vscode.Uri>();
  server.on("skillsight/workspaceChanged", () => {
    const served = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === FILES);
    served.forEach(({ uri }) => fileChanged.fire(uri));
  });
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(FILES, {
      onDidChange: fileChanged.event,
      async provideTextDocumentContent(uri) {
        const wanted = uri.query || uri.toString(); // A query is the `file:` URI from `reachable`.
        try {
          return (await server.ask("skillsight/readFile", { uri: wanted })).text;
        } catch (error) {
          throw new Error(explain(error), { cause: error });
        }
      },
    }),
    vscode.workspace.registerTextDocumentContentProvider(REPORTS, {
      onDidChange: reportChanged.event,
      provideTextDocumentContent: (uri) => reports.get(uri.path) ?? "",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      if (uri.scheme === REPORTS) {
        reports.delete(uri.path);
      }
    }),
  );
}

/** The file itself if it is here, or else the server's copy. */
export async function reachable(fromServer: string): Promise<vscode.Uri> {
  const uri = vscode.Uri.parse(fromServer);
  try {
    if (uri.scheme === "file") {
      await vscode.workspace.fs.stat(uri);
    }
    return uri;
  } catch {
    return uri.with({ scheme: FILES, query: fromServer });
  }
}

export async function openFile(fromServer: string): Promise<void> {
  await vscode.window.showTextDocument(await reachable(fromServer));
}

export async function showReport(name: string, text: string): Promise<void> {
  await vscode.window.showTextDocument(report(name, text));
}

/** The name's extension gives the document its language. */
export function report(name: string, text: string): vscode.Uri {
  const uri = vscode.Uri.from({ scheme: REPORTS, path: `/${name}` });
  reports.set(uri.path, text);
  reportChanged.fire(uri);
  return uri;
}
