"""Which language a code block says that it is in."""

import re
from itertools import islice

from turbohtml import Element

KNOWN = frozenset(
    """asm astro bash bat c c# c++ clojure cmake console cpp cs csharp css csv cuda dart diff docker dockerfile elixir
    elm erlang fish fortran fsharp glsl go golang gradle graphql groovy haskell hcl html http ini java javascript js
    json json5 jsonc jsx julia kotlin latex lean less lisp lua makefile markdown matlab md mdx mermaid nginx nim nix
    objc ocaml perl php powershell protobuf py pycon python r rb ruby rust sass scala scheme scss sh shell solidity sql
    svelte swift terraform tex toml ts tsx typescript vb vim vue wasm xml yaml yml zig zsh""".split()  # noqa: SIM905
)
_UNSTATED = frozenset({"", "default", "none", "text", "txt", "plain", "plaintext", "nohighlight", "undefined", "auto"})
_ATTRIBUTES = ("data-language", "data-lang", "data-code-language", "data-enlighter-language", "language", "syntax")
_STATED = re.compile(r"(?:^|\s)(?:language-|lang[-:]|brush: ?|src-|highlight-source-|mw-highlight-lang-)([\w+#.-]+)")
_SPHINX = re.compile(r"highlight-([\w+#.-]+) notranslate")
_NAME = re.compile(r"[a-z][a-z0-9+#._-]{0,23}")
_TABLE_PARTS = ("td", "tr", "tbody")
_WRAPPERS = 4


def language_of(block: Element) -> str:
    """The language named on the block, on the `<code>` inside it or on a wrapper, safe to put after a fence."""
    own = [*islice(block.iter_elements("code"), 1), block]
    # A table that holds the line numbers beside the code is no wrapper.
    around = (node for node in block.ancestors if not (isinstance(node, Element) and node.tag in _TABLE_PARTS))
    wrappers = [node for node in islice(around, _WRAPPERS) if isinstance(node, Element)]
    for distance, element in enumerate(own + wrappers):
        if element.tag in ("body", "main", "article", "section"):
            break
        classes = (element.attr("class") or "").lower()
        stated = _STATED.search(classes) or _SPHINX.search(classes)
        name = stated[1] if stated else next(filter(None, map(element.attr, _ATTRIBUTES)), "").lower()
        if not name and distance <= len(own):
            words = [*classes.replace("highlight-", "").split(), element.attr("lang") or ""]
            name = next((word for word in words if word in KNOWN), "")
        # Far from the block, two letters are more likely the language of the prose.
        if name and (distance < len(own) or len(name.partition("-")[0]) > 2 or name in KNOWN):
            name = "python" if name == "python3" else name
            return name if name not in _UNSTATED and _NAME.fullmatch(name) else ""
    return ""
