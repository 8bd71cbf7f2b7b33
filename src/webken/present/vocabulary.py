"""Our own sentences, for a toolset that has other names than ours, or lacks some.

A sentence refers to an argument or an action by its name in backticks, to a tool by its bare name, and to the
command line by `webken` after a backtick or a colon.
"""

import re
from collections.abc import Mapping

# A tool's name before its arguments is a call, which the caller has spelled already.
_TOOL = r"(?<![^\s(])web_[a-z]+(?=[.,;:]?(?:$|\s[^{]))"
_PROGRAM = r"(?:(?<=`)|(?<=: ))webken(?= (?:allow|chrome|config|doctor|fetch|login|model|permissions|secret)\b)"
_REFERENCE = re.compile(rf"(?<=`)[a-z_]+(?=`)|{_TOOL}|{_PROGRAM}")
_CLAUSE_START = re.compile(r"(?<=\.)(?= [A-Z`])|(?=; |, or )")


def renamed(text: str, names: Mapping[str, str | None]) -> str:
    return _REFERENCE.sub(lambda reference: names.get(reference[0]) or reference[0], text) if names else text


def as_offered(text: str, names: Mapping[str, str | None], *, keeps_first: bool = False) -> str:
    """Also without the clauses that suggest what the toolset lacks. A result's first clause is a fact, and stays."""
    if not names:
        return text
    kept: list[str] = []
    starts_anew = False
    for clause in _CLAUSE_START.split(text):
        continues = clause.startswith(("; ", ", or "))
        is_lacking = any(names.get(name, name) is None for name in _REFERENCE.findall(clause))
        if is_lacking and (kept or not keeps_first):
            if continues and not starts_anew and clause.endswith("."):
                kept.append(".")
            starts_anew = starts_anew or not continues
            continue
        if continues and starts_anew:
            rest = clause.removeprefix("; ").removeprefix(", or ")
            clause = f" {rest[:1].upper()}{rest[1:]}"
        kept.append(clause)
        starts_anew = False
    return renamed("".join(kept).strip(), names)
