// webken for pi. This only registers what Python declares and carries calls to it.

import type { AgentToolResult, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Child, type Listeners } from "./child.ts";
import {
  chosenTools,
  DEFAULTS,
  type Declarations,
  type Declared,
  guidelinesOf,
  mayDiffer,
  withListsAsText,
} from "./declared.ts";
import { rowsOf } from "./rows.ts";
import { Status } from "./status.ts";

/** `/reload` runs this module anew. The URLs that the user has typed are grants, and must outlast that. */
const lasting = globalThis as { webkenSaid?: string[] };

export default function webken(pi: ExtensionAPI) {
  const child = new Child();
  const status = new Status(pi);
  const registered = new Set<string>();
  /** What each tool is called here, which after a clash is not what Python calls it. */
  const names: Record<string, string> = {};
  let isFirstTurn = true;
  let hasBrowsed = false;

  function request<Result>(context: ExtensionContext, fields: object, listeners: Partial<Listeners> = {}) {
    const session = { cwd: context.cwd, session: context.sessionManager.getSessionId(), name: pi.getSessionName() };
    return child.request<Result>(
      { ...session, names, ...fields },
      {
        progress: (text) => context.ui.notify(text, "info"),
        choose: context.hasUI ? (title, options, signal) => context.ui.select(title, options, { signal }) : undefined,
        ...listeners,
      },
    );
  }

  function register(tool: Declared, name: string) {
    registered.add(name);
    names[tool.name] = name;
    pi.registerTool({
      name,
      label: name,
      description: tool.description,
      promptSnippet: tool.description.split(". ")[0],
      promptGuidelines: guidelinesOf(tool).map((line) => line.replaceAll(tool.name, name)),
      parameters: tool.parameters,
      prepareArguments: withListsAsText,
      outputSchema: tool.outputSchema ?? undefined,
      annotations: { readOnlyHint: tool.standsOn !== "web_browser", openWorldHint: true },
      ...rowsOf(name),
      async execute(_id, args, signal, onUpdate, context) {
        hasBrowsed ||= tool.standsOn === "web_browser";
        child.onStop = () => context.abort();
        const progress = (text: string) => onUpdate?.({ content: [{ type: "text", text }], details: {} });
        const call = { op: "call", tool: tool.name, arguments: args };
        return await request<AgentToolResult<object>>(context, call, { signal, progress });
      },
    });
  }

  // Tools are registered here and not as the extension loads, when a name that another extension has stops pi.
  pi.on("session_start", async ({ reason }, context) => {
    if (reason === "reload") child.said.push(...(lasting.webkenSaid ?? []));
    lasting.webkenSaid = child.said;
    status.start(context);
    child.onBrowser = (state) => status.change(state);
    let { tools } = DEFAULTS;
    try {
      if (mayDiffer()) ({ tools } = await request<Declarations>(context, { op: "declarations" }));
    } catch (error) {
      // The chosen tools stand all the same: each call tries again, and names the fault.
      context.ui.notify((error as Error).message, "error");
      tools = chosenTools(context.cwd);
    }
    const taken = new Set(pi.getAllTools().map((tool) => tool.name));
    for (const tool of tools) {
      const clashes = taken.has(tool.name) && !registered.has(tool.name);
      if (clashes) context.ui.notify(`Another extension has ${tool.name}. webken's is webken_${tool.name}.`, "warning");
      register(tool, clashes ? `webken_${tool.name}` : tool.name);
    }
  });

  pi.on("input", ({ text, source }) => {
    if (source !== "extension") child.said.push(text);
  });

  pi.on("turn_end", () => {
    if (isFirstTurn) status.publish();
    isFirstTurn = false;
  });

  pi.on("agent_settled", async (_event, context) => {
    if (hasBrowsed) await request(context, { op: "end_turn" }).catch(() => {});
    hasBrowsed = false;
  });

  pi.on("session_shutdown", async () => {
    status.stop();
    await child.close();
  });

  for (const [command, description] of Object.entries(DEFAULTS.commands)) {
    pi.registerCommand(command, {
      description,
      async handler(args, context) {
        const words = args.split(/\s+/).filter(Boolean);
        await request<string>(context, { op: "command", command, words }).then(
          (text) => context.ui.notify(text, "info"),
          (error) => context.ui.notify(error.message, "error"),
        );
      },
    });
  }
}
