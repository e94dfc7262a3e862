/** Trigger tests in the Testing view: a row for each skill, and under it one for each request. */

import * as vscode from "vscode";
import { withConsent } from "./consent";
import { attempt, isDismissal, tell, warn, withoutIcons } from "./dialogs";
import type { EvalParams, EvalResult, EvalsResult, TriggerCase } from "./protocol";
import { plain } from "./quoting";
import type { Server } from "./server";

/** The server says which files have cases. A change to any of these is a reason to ask it. */
const LIKELY_FILES = ["**/{eval,evals}/**/*.json", "**/*{trigger,eval}*.json"];

export function provideTests(server: Server): vscode.Disposable {
  const view = new TestingView(server);
  server.interceptors["skillsight.eval"] = (params) => view.runFromLens(params);
  server.on("skillsight/caseTested", (news) => view.report(news.case));
  const watchers = LIKELY_FILES.map((glob) => vscode.workspace.createFileSystemWatcher(glob));
  for (const { onDidCreate, onDidChange, onDidDelete } of watchers) {
    [onDidCreate, onDidChange, onDidDelete].forEach((event) => event(() => view.refresh()));
  }
  const following = server.onChanged(() => view.isFollowing && view.refresh());
  return vscode.Disposable.from(view, following, ...watchers);
}

class TestingView {
  /** Made for the first case, since it puts an icon into the activity bar. */
  private controller?: vscode.TestController;
  private hasAnswer = false;
  private refreshing = Promise.resolve();
  private isRefreshDue = false;
  private rowsOfCases = new Map<string, vscode.TestItem>();
  private readonly runs = new Set<Run>();

  constructor(private readonly server: Server) {}

  /** A workspace without cases is asked about once, and then only when a likely file changes. */
  get isFollowing(): boolean {
    return !this.hasAnswer || this.controller !== undefined;
  }

  /** One request is under way at a time, and at most one more waits. */
  refresh(): Promise<void> {
    if (!this.isRefreshDue) {
      this.isRefreshDue = true;
      this.refreshing = this.refreshing.then(async () => {
        this.isRefreshDue = false;
        // The side bar says why the server does not answer.
        const result = await this.server.ask("skillsight/evals", {}).catch(() => undefined);
        if (result) this.show(result);
      });
    }
    return this.refreshing;
  }

  async runFromLens(params: EvalParams): Promise<void> {
    await this.refresh();
    const rows = (params.names ?? []).flatMap((key) => this.controller?.items.get(key) ?? []);
    const result = await this.run(new vscode.TestRunRequest(rows), params);
    for (const { name, score } of result.skills) {
      if (score) void tell(`${name}: ${score.text}`);
    }
  }

  report(tested: TriggerCase): void {
    this.runs.forEach((run) => run.report(tested));
  }

  dispose(): void {
    this.controller?.dispose();
  }

  private show({ skills, cases }: EvalsResult): void {
    this.hasAnswer = true;
    if (!this.controller && skills.length === 0) return;
    const controller = this.controller ?? this.createController();
    this.rowsOfCases = new Map();
    controller.items.replace(
      skills.map((skill) => {
        const row = rowIn(controller, controller.items, skill.key, skill.name, skill.uri);
        row.description = plain(skill.blocked ?? skill.score?.label ?? "");
        const own = cases.filter(({ key }) => key === skill.key);
        row.children.replace(own.map((one) => this.rowOfCase(controller, row, one)));
        return row;
      }),
    );
    const outdated = cases.filter((one) => one.outcome && !one.current);
    if (outdated.length > 0) {
      controller.invalidateTestResults(
        outdated.flatMap(({ id }) => this.rowsOfCases.get(id) ?? []),
      );
    }
  }

  private rowOfCase(controller: vscode.TestController, parent: vscode.TestItem, one: TriggerCase) {
    const row = rowIn(controller, parent.children, one.id, one.query, one.uri);
    const last = one.outcome && `${one.outcome}${one.current ? "" : " (out of date)"}`;
    const expected = one.shouldTrigger ? "should trigger" : "should not trigger";
    row.description = last ? `${last} · ${expected}` : expected;
    row.range = rangeOf(one);
    this.rowsOfCases.set(one.id, row);
    return row;
  }

  private createController(): vscode.TestController {
    const controller = vscode.tests.createTestController("skillsight", "Trigger tests");
    controller.refreshHandler = () => this.refresh();
    for (const fresh of [false, true]) {
      controller.createRunProfile(
        fresh ? "Ask again, reusing no result" : "Ask the agent",
        vscode.TestRunProfileKind.Run,
        (request, token) =>
          attempt(() => this.run(request, { ...this.selection(request), fresh }, token)),
        !fresh,
      );
    }
    return (this.controller = controller);
  }

  private selection(request: vscode.TestRunRequest): EvalParams {
    const rows = this.rowsFor(request);
    if (rows.size === 0) throw new vscode.CancellationError(); // No ids would mean all.
    const keys = [...rows.values()].flatMap((row) => row.parent?.id ?? []);
    return { names: [...new Set(keys)], caseIds: [...rows.keys()] };
  }

  private rowsFor({ include, exclude }: vscode.TestRunRequest): Map<string, vscode.TestItem> {
    const isIn = (row: vscode.TestItem, rows: readonly vscode.TestItem[]) =>
      rows.some(({ id }) => id === row.id || id === row.parent?.id);
    const isWanted = (row: vscode.TestItem) =>
      (!include || isIn(row, include)) && !isIn(row, exclude ?? []);
    return new Map([...this.rowsOfCases].filter(([, row]) => isWanted(row)));
  }

  private async run(
    request: vscode.TestRunRequest,
    params: EvalParams,
    token?: vscode.CancellationToken,
  ): Promise<EvalResult> {
    const run = new Run(() => this.controller?.createTestRun(request), this.rowsFor(request));
    this.runs.add(run);
    try {
      const result = await withConsent(this.server, "skillsight.eval", params, (sent) =>
        this.server.ask("skillsight.eval", sent, sent.confirmed ? run.begin()?.token : token),
      );
      result.cases.forEach((one) => run.report(one));
      run.conclude(result);
      return result;
    } catch (error) {
      throw isDismissal(error) ? new vscode.CancellationError() : error;
    } finally {
      this.runs.delete(run);
      run.end();
      void this.refresh();
    }
  }
}

/** VS Code hears of it only once the user has agreed, or a refusal would wipe the last results. */
class Run {
  private started?: vscode.TestRun;

  constructor(
    private readonly create: () => vscode.TestRun | undefined,
    private readonly waiting: Map<string, vscode.TestItem>,
  ) {}

  begin(): vscode.TestRun | undefined {
    if (!this.started) {
      this.started = this.create();
      this.waiting.forEach((row) => this.started?.enqueued(row));
    }
    return this.started;
  }

  report({ id, outcome, message }: TriggerCase): void {
    const row = this.waiting.get(id);
    if (!row || !outcome) return;
    const run = this.begin();
    this.waiting.delete(id);
    const said = new vscode.TestMessage(plain(message));
    said.location = row.uri && row.range && new vscode.Location(row.uri, row.range);
    if (outcome === "passed") run?.passed(row);
    else if (outcome === "failed") run?.failed(row, said);
    else run?.errored(row, said);
  }

  conclude({ skills, notes, problems, stopped }: EvalResult): void {
    const scores = skills.flatMap((skill) => [
      `${skill.name}: ${skill.blocked ?? skill.score?.text ?? "No case was run."}`,
      skill.change ?? "",
      ...skill.notes,
    ]);
    const news = notes.filter((note) => !scores.some((score) => score.includes(note)));
    for (const line of [...scores, ...news].filter(Boolean)) {
      this.begin()?.appendOutput(`${plain(line).replace(/\p{Cc}/gu, " ")}\r\n`);
    }
    const blocked = skills.flatMap(({ name, blocked }) => (blocked ? `${name}: ${blocked}` : []));
    const broken = problems.filter(({ severity }) => severity === "error").map(inWords);
    const obstacles = [...(stopped ? [stopped] : []), ...blocked, ...broken];
    if (obstacles.length > 0) void warn(obstacles.slice(0, 3).join(" "));
  }

  end(): void {
    this.waiting.forEach((row) => this.started?.skipped(row));
    this.started?.end();
  }
}

function inWords({ uri, line, message }: EvalResult["problems"][number]): string {
  return `${vscode.workspace.asRelativePath(vscode.Uri.parse(uri))}:${line}: ${message}`;
}

/** A row that is kept keeps its result, also during a run. */
function rowIn(
  controller: vscode.TestController,
  siblings: vscode.TestItemCollection,
  id: string,
  text: string,
  uri: string | null,
): vscode.TestItem {
  const file = uri ? vscode.Uri.parse(uri) : undefined;
  const label = withoutIcons(text.replace(/\s+/g, " "));
  const kept = siblings.get(id);
  const isSame = kept?.label === label && kept.uri?.toString() === file?.toString();
  return isSame ? kept : controller.createTestItem(id, label, file);
}

function rangeOf({ line, column, endLine, endColumn }: TriggerCase): vscode.Range | undefined {
  return line && column && endLine && endColumn
    ? new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1)
    : undefined;
}
