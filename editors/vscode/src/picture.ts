/** The server's picture of all skills in all agents, shared by everything that shows it. */

import * as vscode from "vscode";
import type { StatusResult } from "./protocol";
import type { Server } from "./server";

const AGENT = "agent";

export class Picture {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onChanged = this.changed.event;
  /** By agent, and under null for all. */
  private readonly answers = new Map<string | null, Promise<StatusResult>>();
  private expiring = false;

  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {
    server.onChanged(() => this.expire());
  }

  /** The agent to which the Skills view and the Overview are narrowed. */
  get agent(): string | null {
    return this.memory.get(AGENT, null);
  }

  async narrowTo(agent: string | null): Promise<void> {
    await this.memory.update(AGENT, agent);
    this.changed.fire();
  }

  whole(): Promise<StatusResult> {
    return this.of(null);
  }

  /** An agent that has gone out of use narrows nothing. */
  async narrowed(): Promise<{ agent: string | null; status: StatusResult }> {
    const { hosts } = await this.whole();
    const agent = hosts.find(({ id }) => id === this.agent)?.id ?? null;
    return { agent, status: await this.of(agent) };
  }

  private of(host: string | null): Promise<StatusResult> {
    const answer = this.answers.get(host) ?? this.server.ask("skillsight/status", { host });
    this.answers.set(host, answer);
    return answer;
  }

  /** Changes may come faster than a large picture is made, so one request waits for the last. */
  private async expire(): Promise<void> {
    if (!this.expiring) {
      this.expiring = true;
      await Promise.allSettled(this.answers.values());
      this.answers.clear();
      this.expiring = false;
      this.changed.fire();
    }
  }
}
