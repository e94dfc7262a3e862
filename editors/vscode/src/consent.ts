/** The questions that stand between a request and its running. */

import * as vscode from "vscode";
import { confirm, refusal } from "./dialogs";
import { review } from "./form/panel";
import type { Server } from "./server";

const TRUST_MEANS =
  "Its skills can then be run, and your agent can be started in it. This also holds for the " +
  "command line, until you revoke it.";

/** Make a request, and again once the user has given the trust or confirmation that it lacked. */
export async function withConsent<Result>(
  server: Server,
  request: (confirmed: boolean) => Promise<Result>,
): Promise<Result> {
  requireWorkspaceTrust();
  const asked = new Set<string>();
  for (;;) {
    try {
      return await request(asked.has("needs-confirmation"));
    } catch (error) {
      const code = refusal(error)?.code;
      if ((code !== "needs-trust" && code !== "needs-confirmation") || asked.has(code)) {
        throw error;
      }
      const { message } = error as Error;
      await (code === "needs-trust" ? trust(server, message) : agree(message));
      asked.add(code);
    }
  }
}

/** A message of several lines holds a diff or a preview. */
function agree(message: string): Promise<void> {
  return message.includes("\n")
    ? review("Review", message, "Approve")
    : confirm("Go on?", message, "Go On");
}

export async function trust(server: Server, reason = ""): Promise<void> {
  requireWorkspaceTrust();
  await confirm("Trust this project?", `${reason} ${TRUST_MEANS}`.trim(), "Trust");
  await server.ask("skillsight.trust", {});
}

export function requireWorkspaceTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new Error(
      "Skillsight runs and installs nothing in Restricted Mode. " +
        "Use “Workspaces: Manage Workspace Trust” first.",
    );
  }
}
