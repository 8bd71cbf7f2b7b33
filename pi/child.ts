// The Python process that does the work. It starts on first use, and again after a crash.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export type BrowserState = { label: string; open: number };

export interface Listeners {
  signal?: AbortSignal;
  progress(text: string): void;
  choose?(title: string, options: string[], signal: AbortSignal): Promise<string | undefined>;
}

interface Message {
  id: number;
  result?: unknown;
  error?: string;
  progress?: string;
  ask?: { id: number; title: string; options: string[] };
  browser?: BrowserState;
  stop?: boolean;
}

interface Waiting extends Listeners {
  ended: AbortController;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const EXIT_MS = 5000;

export class Child {
  /** What the user has typed. All of it goes again to a process that replaces a crashed one. */
  readonly said: string[] = [];
  onBrowser: (state: BrowserState) => void = () => {};
  onStop = () => {};
  #process?: ChildProcessWithoutNullStreams;
  #waiting = new Map<number, Waiting>();
  #nextId = 1;
  #told = 0;

  async request<Result>(fields: object, listeners: Listeners): Promise<Result> {
    const { signal } = listeners;
    signal?.throwIfAborted();
    this.#process ??= this.#start();
    const [id, ended] = [this.#nextId++, new AbortController()];
    try {
      return (await new Promise((resolve, reject) => {
        this.#waiting.set(id, { ...listeners, ended, resolve, reject });
        const cancel = () => {
          this.#send({ op: "cancel", id });
          reject(new Error("Aborted."));
        };
        signal?.addEventListener("abort", cancel, { signal: ended.signal });
        this.#send({ ...fields, id, said: this.said.slice(this.#told), canAsk: Boolean(listeners.choose) });
        this.#told = this.said.length;
      })) as Result;
    } finally {
      this.#waiting.delete(id);
      ended.abort();
    }
  }

  async close() {
    const child = this.#process;
    if (!child) return;
    child.stdin.end();
    const timer = setTimeout(() => child.kill("SIGKILL"), EXIT_MS);
    await once(child, "exit").catch(() => {});
    clearTimeout(timer);
    // An installer that outlives it would hold these open, and pi with them.
    child.stdout.destroy();
    child.stderr.destroy();
  }

  #start() {
    // scripts/run builds the Python environment if there is none, and says so on stderr.
    const script = fileURLToPath(new URL("../scripts/run", import.meta.url));
    const python = process.env.WEBKEN_PYTHON;
    const child = python ? spawn(python, ["-P", "-m", "webken", "pi"]) : spawn("bash", [script, "pi"]);
    let [complaints, unfinished, isUp] = ["", "", false];
    const end = (cause: string) => {
      if (this.#process !== child) return;
      this.#process = undefined;
      this.onBrowser({ label: "", open: 0 });
      const what = isUp ? "stopped, and its browser with it. The next call starts it again" : "could not start";
      for (const each of this.#waiting.values()) each.reject(new Error(`webken ${what}. ${cause}`.trim()));
    };
    child.on("error", (error) => end(error.message));
    child.on("close", () => end(complaints));
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      complaints = (complaints + text).slice(-1000);
      if (!isUp) for (const each of this.#waiting.values()) each.progress(text.trim().slice(-200));
    });
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      [isUp, complaints] = [true, ""];
      const lines = text.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines) this.#receive(JSON.parse(line));
    });
    this.#told = 0;
    return child;
  }

  async #receive({ id, result, error, progress, ask, browser, stop }: Message) {
    const waiting = this.#waiting.get(id);
    if (browser) this.onBrowser(browser);
    else if (stop) this.onStop();
    else if (ask) {
      const chosen = await waiting?.choose?.(ask.title, ask.options, waiting.ended.signal).catch(() => undefined);
      this.#send({ op: "answer", id: ask.id, choice: ask.options.indexOf(chosen ?? "") });
    } else if (progress !== undefined) waiting?.progress(progress);
    else if (error !== undefined) waiting?.reject(new Error(error));
    else waiting?.resolve(result);
  }

  #send(message: object) {
    this.#process?.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
