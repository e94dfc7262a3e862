/** A run's output, in a document that grows while the run writes. */

import * as vscode from "vscode";
import { attempt, tell, warn } from "./dialogs";
import type { Run, RunUpdated } from "./protocol";
import { showRows } from "./rows/panel";
import type { Server } from "./server";

const SCHEME = "skillsight-run";

export async function showOutput(server: Server, run: Run): Promise<void> {
  if (!(await showAsTable(server, run))) {
    await vscode.window.showTextDocument(uriOf(run), { preview: false });
    await showAsTable(server, run); // It may have ended before its tab was there.
  }
}

/** If a run's result is an adapter's rows, a table takes the place of its document. */
async function showAsTable(server: Server, run: Run): Promise<boolean> {
  const { table } = await server.ask("skillsight/runs", { runId: run.runId });
  if (table) {
    showRows(run, table);
    await vscode.window.tabGroups.close(tabsOf(run), true);
  }
  return Boolean(table);
}

function tabsOf({ runId }: Run): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && input.uri.query === runId);
}

export function provideOutput(server: Server): vscode.Disposable {
  /** What this server's unfinished runs have written. The store has all the others. */
  const written = new Map<string, { run: Run; output: string }>();
  const changed = new vscode.EventEmitter<vscode.Uri>();
  /** The open documents whose run had not ended when they were last read. */
  const unfinished = new Map<string, vscode.Uri>();

  server.on("skillsight/runUpdated", ({ run, appended }: RunUpdated) => {
    if (run.status === "running") {
      written.set(run.runId, { run, output: (written.get(run.runId)?.output ?? "") + appended });
    } else {
      written.delete(run.runId);
      void attempt(() => announce(server, run));
      void attempt(() => tabsOf(run).length > 0 && showAsTable(server, run));
    }
    changed.fire(uriOf(run));
  });

  async function provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const runId = uri.query;
    const live = written.get(runId);
    unfinished.set(runId, uri);
    if (live) {
      return withOutcome({ ...live.run, output: live.output });
    }
    const [run] = (await server.ask("skillsight/runs", { runId })).runs;
    if (run?.status !== "running") {
      unfinished.delete(runId);
    }
    return run ? withOutcome(run) : "";
  }

  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent,
    }),
    vscode.workspace.onDidChangeTextDocument(followTail),
    server.onChanged(() => {
      if (server.running) {
        unfinished.forEach((uri) => changed.fire(uri)); // Another process's run sends no news.
      } else {
        written.clear();
      }
    }),
  );
}

function uriOf(run: Run): vscode.Uri {
  const name = `${run.target.id.replaceAll("/", " ")} ${run.runId.slice(0, 8)}`;
  return vscode.Uri.from({ scheme: SCHEME, path: `/${name}.md`, query: run.runId });
}

function withOutcome(run: Run): string {
  const outcome = run.reason && `${run.status}: ${run.reason}`;
  const waits = run.questions.map(
    ({ prompt }) => `Waiting for you: ${prompt}\nUse “Skillsight: Answer a Waiting Run”.`,
  );
  const parts = [run.output.trim() && run.output, ...waits, outcome].filter(Boolean);
  const silence = run.status === "success" ? "It succeeded, and its result is empty." : "Running…";
  return parts.join("\n\n---\n\n") || silence;
}

/** A job's result and any failure would otherwise go unnoticed. */
async function announce(server: Server, run: Run): Promise<void> {
  let wanted;
  if (run.status === "success" && run.jobId) {
    wanted = await tell(`The job ${run.target.id} has a new result.`, "Show Output");
  } else if (run.status !== "success" && run.status !== "canceled") {
    wanted = await warn(`${run.target.id}: ${run.status}. ${run.reason ?? ""}`, "Show Output");
  }
  if (wanted) {
    await showOutput(server, run);
  }
}

/** Unless the user has scrolled away from it. */
function followTail({ document, contentChanges: [change] }: vscode.TextDocumentChangeEvent): void {
  if (document.uri.scheme !== SCHEME || !change) {
    return;
  }
  for (const editor of vscode.window.visibleTextEditors) {
    const lastSeen = editor.visibleRanges.at(-1)?.end.line ?? 0;
    if (editor.document === document && lastSeen + 1 >= change.range.start.line) {
      editor.revealRange(document.lineAt(document.lineCount - 1).range);
    }
  }
}
