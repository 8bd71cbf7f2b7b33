// A tool's row in the terminal: one line, until it is expanded.

import type { ToolRenderers } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  sliceByColumn,
  Text,
  truncateToWidth,
  visibleWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";

const LONGEST_LINE = 400;

/** A model's arguments and a page's text must not steer the terminal. */
const oneLine = (text: string) => text.slice(0, LONGEST_LINE).replace(/[\p{Cc}\p{Cf}\s]+/gu, " ");

/** As many whole words as the terminal has room for, between two pieces that always show. */
function row(before: string, text: string, colour: (text: string) => string, after = ""): Component {
  return {
    render(width) {
      const room = Math.max(width - visibleWidth(before + after) - 1, 1);
      const [words = "", rest] = wrapTextWithAnsi(oneLine(text), room);
      // An address can be longer than the row, and half of it says more than none.
      const start = rest && visibleWidth(words) < room / 2 ? sliceByColumn(oneLine(text), 0, room, true) : words;
      return [truncateToWidth(before + colour(rest ? `${start}…` : start) + after, width)];
    },
    invalidate() {},
  };
}

function wordsIn(value: unknown): string[] {
  if (value === null || typeof value !== "object") return typeof value === "string" ? [value] : [];
  // What is typed into a page may be a password.
  return Object.entries(value).flatMap(([key, each]) => (key === "text" || key === "cookies" ? [] : wordsIn(each)));
}

export function rowsOf(name: string): ToolRenderers {
  return {
    renderCall: (args, theme) =>
      row(`${theme.fg("toolTitle", theme.bold(name))} `, wordsIn(args).join(" "), (text) => theme.fg("accent", text)),
    renderResult({ content }, { expanded }, theme, { isError }) {
      const text = content
        .map((part) => (part.type === "text" ? part.text : ""))
        .join("\n")
        .trim();
      const colour = (shown: string) => theme.fg(isError ? "error" : "toolOutput", shown);
      if (expanded) return new Text(colour(text), 0, 0);
      const lines = text.split("\n").filter((line) => line.trim() && !/^<\/?untrusted-content/.test(line));
      // A line that ends in a colon only introduces the next.
      const count = lines[0]?.endsWith(":") ? 2 : 1;
      const more = lines.length > count ? theme.fg("muted", ` (+${lines.length - count} lines)`) : "";
      return row("", lines.slice(0, count).join(" "), colour, more);
    },
  };
}
