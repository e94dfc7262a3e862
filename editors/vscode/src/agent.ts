/** Choosing the agent that carries out runs. */

import * as vscode from "vscode";
import { requireWorkspaceTrust } from "./consent";
import { pick, tell, type Choice } from "./dialogs";
import { openFile } from "./documents";
import type { AgentResult, Target } from "./protocol";
import type { Server } from "./server";
import type { Commands } from "./sidebar/tree";

export const agentCommands: Commands = {
  chooseAgent: async (server) => chooseAgent(server, await server.ask("skillsight/agent", {})),
  openSettings: (server) => openSettings(server),
};

/** To be called before the user is asked for anything else. */
export async function ensureAgent(server: Server, target: Target): Promise<void> {
  const known = await server.ask("skillsight/agent", { target });
  if (known.mustChoose) {
    await chooseAgent(server, known);
  }
}

async function chooseAgent(server: Server, { agent, found }: AgentResult): Promise<void> {
  requireWorkspaceTrust();
  const choices: Choice<string | null>[] = [
    ...found.map(({ preset, label, program }) => ({ value: preset, label, description: program })),
    { value: null, label: "Open the Settings", description: "to name a program or an endpoint" },
  ];
  const title = agent ? `Runs use ${agent}` : "No agent is configured";
  const placeHolder = found.length > 0 ? "Which should carry out runs?" : "None is on PATH";
  const preset = await pick({ title, placeHolder, ignoreFocusOut: true }, choices);
  if (preset === null) {
    await openSettings(server);
    throw new vscode.CancellationError();
  }
  await server.ask("skillsight.chooseAgent", { preset });
  void tell(`Runs now use ${preset}.`);
}

async function openSettings(server: Server): Promise<void> {
  await openFile((await server.ask("skillsight.chooseAgent", {})).settingsUri);
}
