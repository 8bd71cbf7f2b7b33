// The tools and commands, as Python declares them.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { TSchema } from "typebox";

export interface Declared {
  name: string;
  description: string;
  parameters: TSchema;
  outputSchema: TSchema | null;
  promptGuidelines: string[];
  standsOn: string;
}

export interface Declarations {
  tools: Declared[];
  commands: Record<string, string>;
}

export const DEFAULTS: Declarations = JSON.parse(readFileSync(new URL("declarations.json", import.meta.url), "utf8"));

function configFolder() {
  const { WEBKEN_HOME, XDG_CONFIG_HOME, LOCALAPPDATA } = process.env;
  if (WEBKEN_HOME) return WEBKEN_HOME.replace(/^~/, homedir());
  if (process.platform === "win32") return join(LOCALAPPDATA ?? "", "webken");
  const usual = join(homedir(), process.platform === "darwin" ? "Library/Application Support" : ".config");
  return join(XDG_CONFIG_HOME || usual, "webken");
}

function settingsText() {
  const file = join(configFolder(), "settings.toml");
  return existsSync(file) ? readFileSync(file, "utf8").replaceAll("\0", "") : "";
}

/** For when Python cannot say: the toolset of the variable, or else of the last table of settings that applies here. */
export function chosenTools(cwd: string): Declared[] {
  let toolset: string | undefined;
  for (const table of settingsText().split(/^(?=\s*\[)/m)) {
    const project = /^\s*\[.*?["'](.+)["']/.exec(table)?.[1].replace(/^~/, homedir());
    if (project && !`${cwd}/`.startsWith(`${project}/`)) continue;
    toolset = /^\s*toolset\s*=\s*["']([\w-]+)/m.exec(table)?.[1] ?? toolset;
  }
  const toolsets = JSON.parse(readFileSync(new URL("toolsets.json", import.meta.url), "utf8"));
  return toolsets[process.env.WEBKEN_TOOLSET || toolset || ""] ?? DEFAULTS.tools;
}

/** Whether any setting could change the tools. Only then must Python start before its first use. */
export function mayDiffer() {
  const variables = Object.keys(process.env).filter((name) => name.startsWith("WEBKEN_"));
  return /toolset|disabled.tools|search.enabled/i.test([...variables, settingsText()].join());
}

const SEPARATORS = new Map([
  ["values", ","],
  ["keys", " "],
]);

/** These take a list too, but a schema may state only one type, and pi checks a call against it. */
export function withListsAsText(args: unknown) {
  const asText = (key: string, value: unknown) =>
    Array.isArray(value) && SEPARATORS.has(key) ? value.join(SEPARATORS.get(key)) : value;
  return JSON.parse(JSON.stringify(args ?? {}, asText));
}

export function guidelinesOf(tool: Declared) {
  const hasGh = (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, "gh")));
  const onGh = `${tool.name} reads GitHub URLs. To search GitHub or change something there, use the gh command.`;
  return hasGh && tool.standsOn === "web_fetch" ? [...tool.promptGuidelines, onGh] : tool.promptGuidelines;
}
