/** Read-only documents: the server's files that this machine lacks, and reports. */

import * as vscode from "vscode";
import { explain } from "./dialogs";
import { linesOf, plain } from "./quoting";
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
          throw new Error(plain(explain(error)), { cause: error });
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
async function reachable(fromServer: string): Promise<vscode.Uri> {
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

export async function compareFiles(left: string, right: string, title: string): Promise<void> {
  const sides = await Promise.all([left, right].map(reachable));
  await vscode.commands.executeCommand("vscode.diff", ...sides, title);
}

export async function showReport(name: string, text: string): Promise<void> {
  const uri = vscode.Uri.from({ scheme: REPORTS, path: `/${name}` });
  const lines = linesOf(text).map(({ line, inDiff }) => (inDiff ? line : plain(line)));
  reports.set(uri.path, lines.join("\n"));
  reportChanged.fire(uri);
  await vscode.window.showTextDocument(uri);
}
