/** Finding the server's program. */

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

const WINDOWS = process.platform === "win32";
const INSTALL =
  "With Python 3.11 or later, run `pipx install .` in a clone of Skillsight's repository";

export interface Program {
  command: string;
  args: string[];
  options: { cwd?: string };
}

/** By the setting, else in the project's environment, else on PATH. It throws what to do. */
export function locate(): Program {
  const settings = vscode.workspace.getConfiguration("skillsight");
  const named = settings.get<string>("path", "").trim();
  const candidates = named ? spellings(named) : [...inEnvironments(), ...onPath("skillsight")];
  const command = candidates.flatMap(withExtension).find(isProgram);
  if (command) {
    // Without a folder, the server takes the one that it starts in for the project.
    const cwd = vscode.workspace.workspaceFolders?.length ? undefined : homedir();
    return { command, args: settings.get<string[]>("arguments", []), options: { cwd } };
  }
  const where = vscode.env.remoteName ? "on the remote machine" : "on this machine";
  throw new Error(
    named
      ? `The setting \`skillsight.path\` is \`${named}\`, which is no program ${where}.`
      : `Skillsight's server was not found ${where}. ${INSTALL}, or set \`skillsight.path\`.`,
  );
}

function spellings(named: string): string[] {
  const expanded = named.replace(/^~(?=[/\\])/, homedir);
  if (path.isAbsolute(expanded)) {
    return [expanded];
  }
  return /[/\\]/.test(named)
    ? trustedFolders().map((folder) => path.join(folder, named))
    : onPath(named);
}

function inEnvironments(): string[] {
  return trustedFolders().flatMap((folder) =>
    [".venv", "venv"].map((name) =>
      path.join(folder, name, WINDOWS ? "Scripts" : "bin", "skillsight"),
    ),
  );
}

/** A program in an untrusted folder is anybody's. */
function trustedFolders(): string[] {
  const folders = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders : [];
  return (folders ?? []).map((folder) => folder.uri.fsPath);
}

/** An editor started from the desktop often lacks pipx's folder on its PATH. */
function onPath(name: string): string[] {
  return [...(process.env.PATH ?? "").split(path.delimiter), path.join(homedir(), ".local", "bin")]
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name));
}

function withExtension(file: string): string[] {
  return WINDOWS ? [`${file}.exe`, file] : [file];
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
