/** Finding, installing, updating and removing skills. Each change is shown before it is made. */

import * as vscode from "vscode";
import { withConsent } from "./consent";
import { input, pick, pickSeveral, warn } from "./dialogs";
import { showReport } from "./documents";
import type { ChangeParams, InstallParams, Refusal } from "./protocol";
import type { Server } from "./server";
import type { Commands } from "./sidebar/tree";
import { counted, dotted } from "./wording";

const SCOPES = [
  { value: "project", label: "This project" },
  { value: "user", label: "Home, for all projects" },
] as const;

export const marketCommands: Commands = {
  async search(server) {
    const query = await input({ title: "Search the Market", prompt: "What should the skill do?" });
    const { skills, refused } = await server.askAtLength("Searching", "skillsight.search", {
      query,
    });
    mention(refused);
    const choices = skills.map(({ id, name, description, market, installs }) => ({
      value: id,
      label: name,
      description: dotted(id, installs !== null && counted(installs, "install")),
      detail: description || market,
    }));
    const source = await pick("Install a Skill", choices, "No skill was found.");
    await change(server, "install", { source, scope: await pickScope() });
  },
  async install(server) {
    const prompt = "owner/repository, a URL or a folder. Without one, the lock is restored";
    const source = (await input({ title: "Install Skills", prompt })).trim() || undefined;
    const names = source === undefined ? [] : await pickOffers(server, source);
    await change(server, "install", { source, names, scope: await pickScope() });
  },
  async update(server) {
    await change(server, "update", await pickInstalled(server, "Update a Skill", false));
  },
  async uninstall(server) {
    await change(server, "uninstall", await pickInstalled(server, "Uninstall a Skill", true));
  },
};

async function change(
  server: Server,
  verb: "install" | "update" | "uninstall",
  params: InstallParams,
): Promise<void> {
  await showReport(`${verb}.txt`, (await withConsent(server, `skillsight.${verb}`, params)).text);
}

function mention(refused: Refusal[]): void {
  if (refused.length > 0) {
    void warn(refused.map(({ name, reason }) => `${name}: ${reason}`).join(" "));
  }
}

/** Without a folder there is no project. */
function scopes() {
  return SCOPES.filter(
    ({ value }) => value === "user" || vscode.workspace.workspaceFolders?.length,
  );
}

function pickScope(): Promise<ChangeParams["scope"]> {
  return pick("Install Where?", scopes());
}

async function pickOffers(server: Server, source: string): Promise<string[]> {
  const { skills, refused } = await server.askAtLength("Reading", "skillsight.browse", { source });
  mention(refused);
  const choices = skills.map(({ name, description }) => ({
    value: name,
    label: name,
    description,
  }));
  return pickSeveral("Skills to Install", choices);
}

async function pickInstalled(
  server: Server,
  title: string,
  offline: boolean,
): Promise<ChangeParams> {
  const choices = [];
  for (const { value: scope, label: place } of scopes()) {
    const { skills } = await server.askAtLength("Looking", "skillsight.outdated", {
      scope,
      offline,
    });
    for (const { name, state, modified, source, reason } of skills) {
      const description = dotted(!offline && state, modified && "changed locally", place);
      choices.push({
        value: { scope, names: [name] },
        label: name,
        description,
        detail: reason ?? source,
      });
    }
  }
  return pick(title, choices, "No skill is installed from a source.");
}
