// The browser's state, in the footer and in the feed that status lines subscribe to.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { BrowserState } from "./child.ts";

const FEED = "pi-topping-web-tools/browser";

export class Status {
  #pi: ExtensionAPI;
  #state: BrowserState = { label: "", open: 0 };
  #context?: ExtensionContext;

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  start(context: ExtensionContext) {
    this.#context = context;
    this.publish();
  }

  stop() {
    this.change({ label: "", open: 0 });
    this.#context = undefined;
  }

  change(state: BrowserState) {
    if (state.label === this.#state.label && state.open === this.#state.open) return;
    this.#state = state;
    this.publish();
  }

  publish() {
    if (!this.#context) return;
    this.#pi.appendEntry(FEED, this.#state);
    const isHidden = !this.#state.open || /^(1|true|yes)$/i.test(process.env.PI_SUPPRESS_NOTIFICATIONS ?? "");
    this.#context.ui.setStatus("webken", isHidden ? undefined : `browser: ${this.#state.label}`);
  }
}
