/** Putting the extension together. It reads no skill itself: every fact comes from the server. */

import * as vscode from "vscode";
import { adapterCommands } from "./adapters";
import { agentCommands } from "./agent";
import { trust } from "./consent";
import { cureCommands, switchSkill } from "./cures";
import { attempt, tell, warn } from "./dialogs";
import { provideDocuments } from "./documents";
import { fixSaved } from "./fixing";
import { restoreForms } from "./form/restoring";
import { historyCommands } from "./history";
import { marketCommands } from "./market";
import { modeCommands, switchInMode } from "./modes";
import { provideOutput } from "./output";
import { overviewCommands, restoreOverview } from "./overview/panel";
import { Picture } from "./picture";
import { runAsGiven, runCommands } from "./running";
import { Server } from "./server";
import { mode } from "./sidebar/mode";
import { runs } from "./sidebar/runs";
import { services } from "./sidebar/services";
import { skills } from "./sidebar/skills";
import { commandId, createView, type Commands, type Row } from "./sidebar/tree";
import { skillCommands } from "./skills";
import { createAttentionItem, createModeItem } from "./status";
import { provideTests } from "./testing";
import { restoreWhy } from "./why/panel";
import { counted } from "./wording";
import { announceQuestions, mount, runWorkflow, workflowCommands } from "./workflows";

const COMMANDS: Commands = {
  ...overviewCommands,
  ...skillCommands,
  ...cureCommands,
  ...modeCommands,
  ...runCommands,
  ...agentCommands,
  ...historyCommands,
  ...adapterCommands,
  ...marketCommands,
  ...workflowCommands,
  async sync(server) {
    const { summary, failure } = await vscode.window.withProgress(
      { location: { viewId: "skillsight.services" } },
      () => server.ask("skillsight.catalogSync", {}),
    );
    void (failure ? warn(`${summary} ${failure}`) : tell(summary));
  },
  async reload(server) {
    const { skills } = await server.ask("skillsight.reload", {});
    vscode.window.setStatusBarMessage(`Read ${counted(skills, "skill")}.`, 4000);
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
  const picture = new Picture(server, context.workspaceState);
  /** Whatever the user does may change what the views show. */
  const act = (action: () => unknown) => attempt(action).then(() => server.refresh());
  const withBoxes = (view: vscode.TreeView<Row>, flip: (row: Row, on: boolean) => unknown) => {
    view.onDidChangeCheckboxState(async ({ items }) => {
      for (const [row, state] of items) {
        await act(() => flip(row, state === vscode.TreeItemCheckboxState.Checked));
      }
    });
    return view;
  };

  server.interceptors["skillsight.run"] = (params) =>
    (params.target.kind === "workflow" ? runWorkflow : runAsGiven)(server, params);
  server.interceptors["skillsight.mountWorkflows"] = (params) => mount(server, params);
  server.interceptors["skillsight.fix"] = (params) => fixSaved(server, params);
  announceQuestions(server);
  refreshOnNews(server);
  context.subscriptions.push(
    server.log,
    provideDocuments(server),
    provideOutput(server),
    provideTests(server),
    restoreOverview(server, picture),
    restoreWhy(server),
    restoreForms(server),
    createAttentionItem(server, picture),
    createModeItem(server),
    withBoxes(
      createView("skillsight.skills", server, () => skills(picture), picture.onChanged),
      ({ skill, agent }, on) =>
        skill && switchSkill(server, on ? "enable" : "disable", skill.name, agent),
    ),
    withBoxes(
      createView("skillsight.mode", server, mode),
      ({ skill }, on) => skill && switchInMode(server, skill.key, on),
    ),
    createView("skillsight.services", server, services),
    createView("skillsight.runs", server, runs),
    ...Object.entries(COMMANDS).map(([name, command]) =>
      vscode.commands.registerCommand(commandId(name), (row?: Row) =>
        act(() => command(server, row, picture)),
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
