/** Putting the extension together. It reads no skill itself: every fact comes from the server. */

import * as vscode from "vscode";
import { adapterCommands } from "./adapters";
import { trust, withConsent } from "./consent";
import { attempt, tell, warn } from "./dialogs";
import { provideDocuments } from "./documents";
import { historyCommands } from "./history";
import { marketCommands } from "./market";
import { provideOutput } from "./output";
import { runAsGiven, runCommands } from "./running";
import { Server } from "./server";
import { runs } from "./sidebar/runs";
import { services } from "./sidebar/services";
import { skills } from "./sidebar/skills";
import { commandId, createView, type Commands, type Row } from "./sidebar/tree";
import { skillCommands, switchSkill } from "./skills";
import { createStatusItem } from "./status";
import { counted } from "./wording";
import { announceQuestions, mount, runWorkflow, workflowCommands } from "./workflows";

const COMMANDS: Commands = {
  ...skillCommands,
  ...runCommands,
  ...historyCommands,
  ...adapterCommands,
  ...marketCommands,
  ...workflowCommands,
  async sync(server) {
    const { status, failure } = await vscode.window.withProgress(
      { location: { viewId: "skillsight.services" } },
      () => server.ask("skillsight.catalogSync", {}),
    );
    void (failure ? warn(`${status} ${failure}`) : tell(status));
  },
  async reload(server) {
    const { skills } = await server.ask("skillsight.reload", {});
    vscode.window.setStatusBarMessage(`Read ${counted(skills, "skill")}.`, 4000);
  },
  async undo(server) {
    void tell((await withConsent(server, "skillsight.undo", {})).text);
  },
  trust: (server) => trust(server),
  async revokeTrust(server) {
    await server.ask("skillsight.trust", { revoke: true });
    void tell("Skillsight no longer trusts this project.");
  },
  restart: (server) => server.restart(),
  showLog: (server) => server.log.show(),
};

let stop: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server();
  /** Whatever the user does may change what the views show. */
  const act = (action: () => unknown) => attempt(action).then(() => server.refresh());

  server.interceptors["skillsight.run"] = (params) =>
    (params.target.kind === "workflow" ? runWorkflow : runAsGiven)(server, params);
  server.interceptors["skillsight.mountWorkflows"] = (params) => mount(server, params);
  announceQuestions(server);
  refreshOnNews(server);
  const skillsView = createView("skillsight.skills", server, skills);
  context.subscriptions.push(
    server.log,
    provideDocuments(server),
    provideOutput(server),
    createStatusItem(server),
    createView("skillsight.services", server, services),
    createView("skillsight.runs", server, runs),
    skillsView,
    skillsView.onDidChangeCheckboxState(async ({ items }) => {
      for (const [{ skill }, state] of items) {
        const on = state === vscode.TreeItemCheckboxState.Checked;
        await act(() => skill && switchSkill(server, skill, on));
      }
    }),
    ...Object.entries(COMMANDS).map(([name, command]) =>
      vscode.commands.registerCommand(commandId(name), (row?: Row) =>
        act(() => command(server, row)),
      ),
    ),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (["path", "arguments"].some((key) => change.affectsConfiguration(`skillsight.${key}`))) {
        await server.restart();
      }
    }),
  );
  stop = () => server.stop();
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await stop?.();
}

function refreshOnNews(server: Server): void {
  server.on("skillsight/workspaceChanged", () => server.refresh());
  server.on("skillsight/listingChanged", () => server.refresh());
  server.on("skillsight/catalogSynced", () => server.refresh());
  server.on("skillsight/runUpdated", ({ run, appended }) => {
    if (!appended || run.status !== "running") {
      server.refresh();
    }
  });
}
