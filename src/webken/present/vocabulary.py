"""Our own sentences, for a toolset that has other names than ours, or lacks some.

A sentence refers to an argument or an action by its name in backticks, and to a tool by its bare name.
"""

import re
from collections.abc import Mapping

# A tool's name before its arguments is a call, which the caller has spelled already.
_REFERENCE = re.compile(r"(?<=`)[a-z_]+(?=`)|(?<![^\s(])web_[a-z]+(?=[.,;:]?(?:$|\s[^{]))")
_CLAUSE_START = re.compile(r"(?<=\.)(?= [A-Z`])|(?=; |, or )")


def renamed(text: str, names: Mapping[str, str | None]) -> str:
    return _REFERENCE.sub(lambda reference: names.get(reference[0]) or reference[0], text) if names else text


def as_offered(text: str, names: Mapping[str, str | None]) -> str:
    """Also without the clauses that suggest what the toolset lacks."""
    if not names:
        return text
    kept: list[str] = []
    starts_anew = False
    for clause in _CLAUSE_START.split(text):
        continues = clause.startswith(("; ", ", or "))
        if any(names.get(name, name) is None for name in _REFERENCE.findall(clause)):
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
