import { fill, h } from "../parts/dom.js";

const TYPING_MILLIS = 300;
const WORD_AT = /^(?:"[^"\n]*"|'[^'\n]*'|[\p{L}\p{N}_]+|\S)/u;

/** A text area that marks errors in place, by a copy of its text that lies behind it. */
export class Editor {
  timer = 0;

  /**
   * @param {Weir.Controls} controls
   * @param {(queries: string[]) => Promise<void>} onStarted
   */
  constructor(controls, onStarted) {
    this.controls = controls;
    this.onStarted = onStarted;
    this.copy = h("pre", { "aria-hidden": "true" });
    this.area = h("textarea", {
      "aria-label": "Script",
      spellcheck: "false",
      autocapitalize: "off",
      oninput: () => this.changed(),
    });
    this.area.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.run();
    };
    this.messages = h("div", { class: "messages", role: "status" });
    this.button = h("button", { class: "primary", onclick: () => this.run() }, "Run");
    const tools = h("div", { class: "tools" }, this.button, h("span", { class: "hint" }, "Ctrl+Enter"), this.messages);
    this.element = h("div", { class: "card editor" }, h("div", { class: "sheet" }, this.copy, this.area), tools);
  }

  changed() {
    const script = this.area.value;
    this.mark([]);
    clearTimeout(this.timer);
    this.timer = setTimeout(async () => {
      const problems = await this.controls.check(script).catch(() => []);
      if (script === this.area.value && problems.length > 0 && this.timer) this.mark(problems);
    }, TYPING_MILLIS);
  }

  async run() {
    if (this.button.disabled) return;
    clearTimeout(this.timer);
    this.timer = 0;
    this.button.disabled = true;
    try {
      const { queries, problems = [] } = await this.controls.run(this.area.value);
      this.mark(problems);
      if (queries) {
        fill(
          this.messages,
          h("span", { class: "calm" }, queries.length ? `✓ Started ${queries.join(", ")}.` : "✓ Done."),
        );
        await this.onStarted(queries);
      }
    } catch (failure) {
      this.mark([
        { file: "", line: 0, column: 0, message: failure instanceof Error ? failure.message : String(failure) },
      ]);
    }
    this.button.disabled = false;
  }

  /** @param {Weir.Problem[]} problems */
  mark(problems) {
    const text = `${this.area.value} `;
    const starts = problems.filter(isInScript).map((problem) => offsetOf(problem, text));
    const pieces = [];
    let done = 0;
    for (const start of starts.sort((one, other) => one - other)) {
      if (start < done) continue;
      const word = WORD_AT.exec(text.slice(start))?.[0] ?? text.slice(start, start + 1);
      pieces.push(text.slice(done, start), h("mark", {}, word));
      done = start + word.length;
    }
    fill(this.copy, ...pieces, text.slice(done));
    this.area.ariaInvalid = String(problems.length > 0);
    fill(this.messages, ...problems.map((problem) => this.messageFor(problem)));
  }

  /** @param {Weir.Problem} problem */
  messageFor(problem) {
    const onclick = () => {
      const offset = offsetOf(problem, this.area.value);
      this.area.focus();
      if (isInScript(problem)) this.area.setSelectionRange(offset, offset);
    };
    const place = [!isInScript(problem) && problem.file, problem.line, problem.column].filter(Boolean).join(":");
    return h("button", { class: "problem", onclick }, `✕ ${place && `${place} `}${problem.message}`);
  }
}

/** An error may lie in an ontology. @param {Weir.Problem} problem */
const isInScript = (problem) => problem.file === "posted.cql" && problem.line > 0;

/**
 * A column counts code points.
 * @param {Weir.Problem} problem
 * @param {string} text
 */
function offsetOf({ line, column }, text) {
  const lines = text.split("\n");
  return [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")].join("\n").length;
}
