/** The one loop for every request that asks the user something first. */

import * as vscode from "vscode";
import { choose, pickSeveral, refusal } from "./dialogs";
import { review } from "./form/panel";
import type { Preview } from "./protocol";
import type { Operation, Params, Result, Server } from "./server";

const TRUST_MEANS =
  "Its skills can then be run, and your agent can be started in it. This also holds for the " +
  "command line, until you revoke it.";

/** Make a request, and again with the user's answer for as long as the server has a question. */
export async function withConsent<Name extends Operation>(
  server: Server,
  name: Name,
  params: Params<Name>,
  send = (sent: Params<Name>) => server.askAtLength("Working", name, sent),
): Promise<Result<Name>> {
  requireWorkspaceTrust();
  for (let wasTrusted = false; ;) {
    let preview;
    try {
      const result = await send(params);
      preview = (result as { preview?: Preview | null }).preview;
      if (!preview) {
        return result;
      }
    } catch (error) {
      preview = refusal(error)?.preview;
      if (refusal(error)?.code === "needs-trust" && !wasTrusted) {
        await trust(server, (error as Error).message, (params as { jobId?: string }).jobId);
        wasTrusted = true;
      } else if (!preview) {
        throw error;
      }
    }
    params = { ...params, ...(preview && (await answerTo(preview))) };
  }
}

async function answerTo({ title, question, text, diff, choices, selection }: Preview) {
  const shown = diff ? `${text.trim()}\n\n${diff}` : text;
  const labels = choices.map(({ label }) => label);
  const chosen = await (shown.includes("\n")
    ? review(title, shown, labels)
    : choose(question, shown, labels));
  return {
    ...choices.find(({ label }) => label === chosen)?.params,
    ...(selection && { [selection.param]: await pickSeveral(selection.title, selection.options) }),
  };
}

/** A job needs trust in its own workspace, which may be another than this one. */
export async function trust(server: Server, reason = "", jobId?: string): Promise<void> {
  requireWorkspaceTrust();
  await choose("Trust this project?", `${reason} ${TRUST_MEANS}`.trim(), ["Trust"]);
  await server.ask("skillsight.trust", { jobId });
}

export function requireWorkspaceTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new Error(
      "Skillsight runs, installs and cures nothing in Restricted Mode. " +
        "Use “Workspaces: Manage Workspace Trust” first.",
    );
  }
}
