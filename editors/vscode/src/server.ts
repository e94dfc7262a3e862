/** The connection: starting the server, asking it, and hearing from it. */

import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorCodes,
  ExecuteCommandRequest,
  LanguageClient,
  ResponseError,
  State,
  type LanguageClientOptions,
} from "vscode-languageclient/node";
import { attempt, explain, warn, withProgressIfSlow } from "./dialogs";
import { locate } from "./locate";
import { PROTOCOL_VERSION, type Protocol } from "./protocol";

export type Operation = keyof Protocol["operations"];
export type Params<Name extends Operation> = Protocol["operations"][Name]["params"];
export type Result<Name extends Operation> = Protocol["operations"][Name]["result"];
type Notifications = Protocol["notifications"];

/** Commands in the server's code actions and lenses that need a word with the user first. */
export type Interceptors = { [Name in Operation]?: (params: Params<Name>) => Promise<void> };

const SETTLE_MILLISECONDS = 150;
const LANGUAGES = ["markdown", "skill", "prompt", "instructions", "chatagent", "yaml"];
const CAUSES = new Map<number, string>([
  [ErrorCodes.PendingResponseRejected, "Skillsight's server stopped before it answered."],
  [ErrorCodes.MethodNotFound, "Skillsight's server is older than this extension. Update it."],
]);

class Client extends LanguageClient {
  /** The library forces its own exceptions on the user, and they name no cause. */
  override error(message: string, data?: unknown, show?: boolean | "force"): void {
    super.error(message, data, show === "force" && data ? false : show);
  }
}

export class Server {
  readonly log = vscode.window.createOutputChannel("Skillsight", { log: true });
  readonly interceptors: Interceptors = {};
  private readonly changed = new vscode.EventEmitter<void>();
  /** Whatever shows the server's lists should ask for them again. */
  readonly onChanged = this.changed.event;
  private readonly listeners = new Map<string, vscode.EventEmitter<unknown>>();
  private started: Promise<void> = Promise.resolve();
  private client?: LanguageClient;
  private settling?: NodeJS.Timeout;

  get running(): boolean {
    return this.client?.state === State.Running;
  }

  async ask<Name extends Operation>(
    name: Name,
    params: Params<Name>,
    token?: vscode.CancellationToken,
  ): Promise<Result<Name>> {
    await this.started;
    if (!this.client || !this.running) {
      throw new Error("Skillsight's server is not running. Use “Skillsight: Restart Server”.");
    }
    const [method, sent] = name.includes("/")
      ? [name, params]
      : [ExecuteCommandRequest.method, { command: name, arguments: [params] }];
    // Given an undefined token, the library would send it as a second parameter.
    const answer = token
      ? this.client.sendRequest<Result<Name>>(method, sent, token)
      : this.client.sendRequest<Result<Name>>(method, sent);
    return answer.catch((error: unknown) => {
      const cause = error instanceof ResponseError ? CAUSES.get(error.code) : undefined;
      throw cause ? new Error(cause) : error;
    });
  }

  /** For a request that may take long, and that the user may cancel. */
  askAtLength<Name extends Operation>(
    title: string,
    name: Name,
    params: Params<Name>,
  ): Promise<Result<Name>> {
    return withProgressIfSlow(title, (token) => this.ask(name, params, token));
  }

  /** To be called before the first start. It lasts through restarts. */
  on<Name extends keyof Notifications>(
    name: Name,
    listener: (params: Notifications[Name]) => void,
  ): void {
    const emitter = this.listeners.get(name) ?? new vscode.EventEmitter();
    this.listeners.set(name, emitter);
    emitter.event((params) => listener(params as Notifications[Name]));
  }

  /** A burst of calls makes one `onChanged`. */
  refresh(): void {
    this.settling ??= setTimeout(() => {
      this.settling = undefined;
      this.changed.fire();
    }, SETTLE_MILLISECONDS);
  }

  restart(): Promise<void> {
    this.started = this.started.then(async () => {
      await this.stop();
      await this.start().catch((error: unknown) => void this.offerHelp(explain(error)));
      this.refresh();
    });
    return this.started;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log.warn(explain(error)));
  }

  private async start(): Promise<void> {
    const program = locate();
    this.log.info(`Starting ${program.command}`);
    let lastWords = "";
    const record = (input: Readable) =>
      createInterface({ input }).on("line", (line) => {
        this.log.error(line);
        lastWords = line.trim() || lastWords;
      });
    const options = { ...this.options(), stdioOptions: { stdout: record, stderr: record } };
    const client = new Client("skillsight", "Skillsight", program, options);
    const crashes = client.createDefaultErrorHandler();
    client.clientOptions.errorHandler = {
      error: (...details) => crashes.error(...details),
      // A server that crashes is restarted. One that never came up would only fail again.
      closed: () =>
        this.running ? crashes.closed() : { action: CloseAction.DoNotRestart, handled: true },
    };
    for (const [name, emitter] of this.listeners) {
      client.onNotification(name, (params: unknown) => emitter.fire(params));
    }
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Starting) {
        lastWords = "";
      } else if (newState === State.StartFailed) {
        const problem = `\`${program.command}\` did not start as Skillsight's server.`;
        void this.offerHelp(`${problem} ${lastWords || "See the log."}`);
      }
      this.refresh();
    });
    this.client = client;
    // A failure is told above, as is that of the library's own restart after a crash.
    await client.start().catch(() => undefined);
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: [
        ...["file", "untitled", "skillsight"].flatMap((scheme) =>
          LANGUAGES.map((language) => ({ scheme, language })),
        ),
        { scheme: "file", language: "json" },
      ],
      outputChannel: this.log,
      initializationOptions: {
        plugin: true,
        protocolVersion: PROTOCOL_VERSION,
        remote: vscode.env.remoteName !== undefined,
      },
      initializationFailedHandler: () => false,
      middleware: {
        provideRenameEdits: async (document, position, name, token, next) => {
          const edit = await next(document, position, name, token);
          // The server knows only the saved text of these, so its edit would miss its place.
          const unseen = vscode.workspace.textDocuments.find(
            (open) => open.isDirty && edit?.has(open.uri) && !LANGUAGES.includes(open.languageId),
          );
          if (unseen) throw new Error(`Save ${vscode.workspace.asRelativePath(unseen.uri)} first.`);
          return edit;
        },
        executeCommand: (command, [params]) => {
          const name = command as Operation;
          const intercept = this.interceptors[name] as ((_: unknown) => Promise<void>) | undefined;
          // Not awaited, or the editor would show the action as busy while a form is open.
          void attempt(
            () => intercept?.(params) ?? this.ask(name, params as Params<Operation>),
          ).then(() => this.refresh());
        },
      },
    };
  }

  private async offerHelp(problem: string): Promise<void> {
    this.log.error(problem);
    const choice = await warn(problem, "Try Again", "Open Settings", "Show Log");
    if (choice === "Try Again") {
      await this.restart();
    } else if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "skillsight.path");
    } else if (choice) {
      this.log.show();
    }
  }
}
