// A tool's row in the terminal: one line, until it is expanded.

import type { ToolRenderers } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";

const LONGEST_LINE = 160;

/** A model's arguments must not steer the terminal. */
const oneLine = (text: string) => text.replace(/[\p{Cc}\p{Cf}\s]+/gu, " ").slice(0, LONGEST_LINE);

function wordsIn(value: unknown): string[] {
  if (value === null || typeof value !== "object") return typeof value === "string" ? [value] : [];
  // What is typed into a page may be a password.
  return Object.entries(value).flatMap(([key, each]) => (key === "text" || key === "cookies" ? [] : wordsIn(each)));
}

export function rowsOf(name: string): ToolRenderers {
  return {
    renderCall: (args, theme) =>
      new Text(
        `${theme.fg("toolTitle", theme.bold(name))} ${theme.fg("accent", oneLine(wordsIn(args).join(" ")))}`,
        0,
        0,
      ),
    renderResult({ content }, { expanded }, theme, { isError }) {
      const text = content
        .map((part) => (part.type === "text" ? part.text : ""))
        .join("\n")
        .trim();
      const lines = text.split("\n").filter((line) => !/^<\/?untrusted-content/.test(line));
      const more = lines.length > 1 ? theme.fg("muted", ` (${lines.length - 1} more lines)`) : "";
      const shown = theme.fg(isError ? "error" : "toolOutput", expanded ? text : oneLine(lines[0] ?? ""));
      return new Text(expanded ? shown : shown + more, 0, 0);
    },
  };
}
