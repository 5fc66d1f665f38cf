// What surrounds the essay: the top bar and its notices.

import { button, type Child, el, fill, withCode } from "../dom";
import { withHint } from "../format";
import { showHelp } from "../help";
import type { Command, PageView } from "../protocol";
import { themeButton } from "../theme";
import type { LinkState } from "./link";

const LINK_NOTICES: Record<LinkState, string> = {
  online: "",
  offline: "The server is not answering. This browser keeps what you type until it is back.",
  "signed-out":
    "The server has restarted. Open the URL that it printed, and this tab will carry on with your edits.",
};

export class Chrome {
  readonly top: HTMLElement;
  private readonly state = el("span", { className: "state", role: "status" });
  private readonly linkNotice = el("div", { role: "alert" });
  private readonly notices = el("div", { role: "alert" });
  private readonly revert: HTMLButtonElement;
  private readonly save: HTMLButtonElement;
  private readonly stop: HTMLButtonElement;
  private readonly undo = this.travel("undo", "↶", "Undo");
  private readonly redo = this.travel("redo", "↷", "Redo");
  private problems = "";

  constructor(
    private readonly file: string,
    private readonly send: (command: Command) => void,
  ) {
    this.save = button("Save", "Save (Ctrl-S)", () => send({ type: "save" }));
    this.stop = button("Stop all", "Stop every box (Ctrl-.)", () => send({ type: "stop_all" }));
    this.revert = button("Revert", "Throw away the unsaved edits", () => {
      if (confirm("Throw away the unsaved edits to this page?")) send({ type: "revert" });
    });
    this.revert.hidden = true;
    const runAll = button("Run all", "Run every static box again", () => send({ type: "run_all" }));
    const home = el("a", { className: "brand", href: "/" }, "Orbium");
    const bar = el("div", "bar", home, el("span", "file", file), this.state, el("span", "gap"));
    const help = button("Help", "The reference and the keys (F1)", () => void showHelp());
    runAll.className = "wide";
    this.stop.classList.add("wide");
    bar.append(
      this.undo,
      this.redo,
      this.revert,
      runAll,
      this.stop,
      this.save,
      help,
      themeButton(),
    );
    this.top = el("header", "top", bar, el("div", "notices", this.linkNotice, this.notices));
  }

  showLink(state: LinkState): void {
    document.body.dataset.link = state;
    if (this.linkNotice.textContent !== LINK_NOTICES[state])
      fill(this.linkNotice, [state !== "online" && notice(LINK_NOTICES[state])]);
  }

  showRefusal(reason: string): void {
    fill(this.notices, [notice(reason)]);
    this.problems = "";
  }

  showTyping(): void {
    this.say("Unsaved");
    this.save.disabled = this.revert.hidden = false;
  }

  showState(
    { unsaved, on_disk, can_undo, can_redo }: PageView,
    settled: boolean,
    busy: number,
  ): void {
    [this.undo.disabled, this.redo.disabled] = [!can_undo, !can_redo];
    this.undo.hidden = this.redo.hidden = !can_undo && !can_redo;
    const edited = unsaved || !settled;
    this.say(edited ? "Unsaved" : on_disk ? "Saved" : "Not on disk");
    this.save.disabled = !edited && on_disk;
    this.revert.hidden = !edited;
    this.stop.classList.toggle("active", busy > 0);
    document.body.dataset.busy = String(busy);
  }

  showProblems({ conflict, notice: text, diagnostics }: PageView): void {
    const problems = JSON.stringify([conflict, text, diagnostics]);
    if (problems === this.problems) return;
    this.problems = problems;
    const located = diagnostics.map(({ line, message, hint }) =>
      notice(el("b", {}, `${this.file}:${line} `), ...withCode(withHint(message, hint))),
    );
    fill(this.notices, [
      conflict !== null && this.conflictNotice(conflict),
      text && notice(text),
      ...located,
    ]);
  }

  private travel(kind: "undo" | "redo", arrow: string, name: string): HTMLButtonElement {
    const made = button(arrow, `${name} a change to the page`, () =>
      this.send({ type: "change", change: { kind } }),
    );
    return Object.assign(made, { ariaLabel: name, hidden: true });
  }

  private say(state: string): void {
    if (this.state.textContent !== state) this.state.textContent = state;
  }

  private conflictNotice(diff: string): HTMLElement {
    const resolve = (keep_mine: boolean) => (): void => this.send({ type: "resolve", keep_mine });
    return notice(
      "Another editor changed lines that you have edited here. Whichever version you leave is kept in a file beside this one. ",
      button("Save mine", "Save this version, and copy the other", resolve(true)),
      button("Load theirs", "Load the other version, and copy this one", resolve(false)),
      el("details", {}, el("summary", {}, "What differs"), el("pre", {}, diff)),
    );
  }
}

function notice(...children: Child[]): HTMLElement {
  return el("div", "notice", ...children);
}
