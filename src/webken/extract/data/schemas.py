"""The JSON Schemas of an API description as lists of fields, with local references resolved."""

import re
from collections import Counter
from typing import Any, NamedTuple
from urllib.parse import unquote

from webken.extract.data.markup import code, item
from webken.extract.data.values import as_dict, as_list, as_text, is_true, spell

FOR_REPEATS = 1_500_000
"""About how many characters may go to repeating referenced schemas in place, so a larger spec gets less depth."""
_LONGEST_NESTED = 3_000
_REFERENCE = re.compile(r"""\$ref["']?\s*:\s*["']?([^"'\s}]+)""")
SEE_SECTION = "see its section"
_CHOICES = {"oneOf": "one of", "anyOf": "any of"}
_FLAGS = {"nullable": "nullable", "x-nullable": "nullable", "deprecated": "deprecated", "readOnly": "read-only"}
_FLAGS |= {"writeOnly": "write-only", "uniqueItems": "unique items"}
_STRUCTURE = {"$ref", "type", "format", "items", "properties", "required", "allOf", "description", "title", *_CHOICES}
_HAS_FIELDS = {"$ref", "properties", "required", "allOf", *_CHOICES}
_SAYS_NOTHING = {"xml", "$schema", "$id", "$recursiveAnchor"}
_LONGEST_EXAMPLE = 200
_LONGEST_SHARED_FACTS = 1_500
_DEEPEST_REFERENCE = 16


class Described(NamedTuple):
    type: str
    facts: list[str]
    text: str
    fields: str
    """A Markdown list."""


class Schemas:
    def __init__(self, spec: dict[str, Any], source: str) -> None:
        self._spec = spec
        self._uses = Counter(_REFERENCE.findall(source))
        self._least_room = FOR_REPEATS // (self._uses.total() + 1)
        self._described: dict[str, Described] = {}
        self._open: list[str] = []
        self._is_merging = False
        self.examples_left_out = 0

    def target(self, reference: str) -> Any:
        """None for one that leads to another file or to nothing."""
        if not reference.startswith("#/"):
            return None
        value: Any = self._spec
        for step in unquote(reference[2:]).split("/"):
            if isinstance(value, list):
                value = value[int(step)] if step.isdecimal() and int(step) < len(value) else None
            else:
                value = as_dict(value).get(step.replace("~1", "/").replace("~0", "~"))
        return value

    def resolved(self, value: Any) -> dict[str, Any]:
        """It keeps its `$ref` only if that cannot be followed."""
        value = as_dict(value)
        for _ in range(_DEEPEST_REFERENCE):
            if "$ref" not in value or not isinstance(target := self.target(as_text(value["$ref"])), dict):
                break
            value = target | {key: each for key, each in value.items() if key != "$ref"}
        return as_dict(value)

    def field(self, name: str, schema: Any, *notes: str, text: str = "") -> str:
        described = self.describe(schema)
        facts = ", ".join(filter(None, (described.type, *notes, *described.facts)))
        label = f"{name} ({facts})" if name and facts else name or facts or "any"
        text = text or described.text
        # Generators give `dag_id` the title "Dag Id".
        if name and text == as_dict(schema).get("title") and _letters(text) == _letters(name):
            text = ""
        return item(label, text, described.fields)

    def named(self, reference: str) -> Described:
        if reference not in self._described:
            self._open.append(reference)
            was_merging, self._is_merging = self._is_merging, False
            self._described[reference] = self.describe(self.target(reference))
            self._is_merging = was_merging
            self._open.pop()
        return self._described[reference]

    def describe(self, schema: Any, longest: int | None = None) -> Described:
        """The fields of a schema that it refers to are repeated if they take at most `longest` characters."""
        if not isinstance(schema, dict):
            return Described("" if schema is None else "any" if is_true(schema) else "not allowed", [], "", "")
        if "allOf" in schema or ("$ref" in schema and "properties" in schema):
            return self._describe_merged(schema, longest)
        kind, facts, text, lists = _type_of(schema), self._facts(schema), as_text(schema.get("description")), []
        inner = None
        if "$ref" in schema:
            inner = self._describe_reference(as_text(schema["$ref"]), longest)
            kind, facts = inner.type, facts + [fact for fact in inner.facts if fact not in facts]
        elif isinstance(schema.get("items"), dict):
            inner = self.describe(schema["items"], longest)
            kind = (kind or "array").replace("array", f"array of {inner.type or 'any'}", 1)
            if inner.facts in ([SEE_SECTION], ["recursive"]):
                facts += inner.facts
            elif inner.facts:
                facts.append(f"each [{', '.join(inner.facts)}]")
        if inner:
            text = text or inner.text
            lists.append(inner.fields)
        if "properties" in schema or "required" in schema:
            lists.append(self._properties(schema, facts))
        if isinstance(others := schema.get("additionalProperties"), dict) and others:
            lists.append(self.field("any other key", others))
        for keyword in filter(schema.__contains__, _CHOICES):
            options = [each for each in as_list(schema[keyword]) if as_dict(each).get("type") != "null"]
            if len(options) < len(as_list(schema[keyword])):
                facts.append("nullable")
            if len(options) == 1:
                only = self.describe(options[0], longest)
                kind, facts, text = only.type or kind, only.facts + facts, text or only.text
                lists.append(only.fields)
            else:
                kind = f"{kind}, {_CHOICES[keyword]} these" if kind else f"{_CHOICES[keyword]} these"
                lists += map(self._option, options)
        return Described(kind, facts, text or as_text(schema.get("title")), "\n".join(filter(None, lists)))

    def _option(self, schema: Any) -> str:
        """Its title is the only name that it has, as `const: 2` has in an enum."""
        title = as_text(as_dict(schema).get("title"))
        is_described = as_text(as_dict(schema).get("description")) not in ("", title)
        return self.field("", schema, f"title {code(title)}" if title and is_described else "")

    def _properties(self, schema: dict[str, Any], facts: list[str]) -> str:
        properties = as_dict(schema.get("properties"))
        required = dict.fromkeys(map(as_text, as_list(schema.get("required"))))
        if elsewhere := [code(name) for name in required if name not in properties]:
            facts.append(f"requires {' and '.join(elsewhere)}")
        fields = (
            self.field(code(name), each, "required" if name in required else "") for name, each in properties.items()
        )
        return "\n".join(fields)

    def _describe_reference(self, reference: str, longest: int | None) -> Described:
        name = code(name_of(reference))
        if reference in self._open:
            return Described(name, ["recursive"], "", "")
        if reference not in self._described:
            if self.target(reference) is None:
                return Described(code(reference), [unresolved(reference)], "", "")
            if len(self._open) >= _DEEPEST_REFERENCE:
                return Described(name, [], "", "")
        kind, facts, text, fields = self.named(reference)
        if longest is None:
            share = FOR_REPEATS // ((len(self._uses) + 1) * max(self._uses[reference], 1))
            longest = min(max(share, self._least_room), _LONGEST_NESTED)
        if len(fields) > longest or sum(map(len, facts)) > max(longest, _LONGEST_SHARED_FACTS):
            return Described(name, [SEE_SECTION], text if len(text) <= longest else "", "")
        return Described(name if kind in ("", "object") else f"{name}: {kind}", facts, text, fields)

    def _describe_merged(self, schema: dict[str, Any], longest: int | None) -> Described:
        """`allOf` as one schema, since one part may require a field that another defines."""
        own = {key: each for key, each in schema.items() if key != "allOf"}
        parts = as_list(schema.get("allOf"))
        layers = [*map(as_dict, parts), own]
        # Often it only adds a description to a reference.
        structured = [layer for layer in layers if layer.keys() & _HAS_FIELDS]
        if len(structured) <= 1 and "allOf" in schema:
            return self.describe({key: each for layer in layers for key, each in layer.items()}, longest)
        merged: dict[str, Any] = {"properties": {}, "required": []}
        bases: list[str] = []
        apart: list[dict[str, Any]] = []
        self._merge(schema, merged, bases, apart)
        # Its fields name their own bases and do not take them in, or each level would multiply the work.
        was_merging, self._is_merging = self._is_merging, True
        kind, facts, text, fields = self.describe(merged, longest)
        lists = [fields, *(self.field("and also", each) for each in apart)]
        self._is_merging = was_merging
        if bases:
            facts = [f"includes {' and '.join(code(name_of(base)) for base in bases)}", *facts]
        return Described(kind, facts, text, "\n".join(filter(None, lists)))

    def _merge(self, part: dict[str, Any], merged: dict[str, Any], bases: list[str], apart: list[Any]) -> None:
        if (reference := as_text(part.get("$ref"))) and reference not in bases:
            if not self._is_merging and self.target(reference) is not None:
                bases.append(reference)
                self._merge(as_dict(self.target(reference)), merged, bases, apart)
            elif {"$ref": reference} not in apart:
                apart.append({"$ref": reference})
        for each in as_list(part.get("allOf")):
            self._merge(as_dict(each), merged, bases, apart)
        for key, value in part.items():
            if key == "properties":
                for name, each in as_dict(value).items():
                    merged[key][name] = _both(as_dict(merged[key].get(name)), each) if isinstance(each, dict) else each
            elif key == "required":
                merged[key] += as_list(value)
            elif key in _CHOICES and key in merged:
                apart.append({key: value})
            elif key not in ("$ref", "allOf"):
                merged[key] = value

    def _facts(self, schema: dict[str, Any]) -> list[str]:
        """Any keyword without words of its own is shown as it was written, so that no rule is lost."""
        facts = []
        for key, value in schema.items():
            if key == "type" and isinstance(value, list) and len(value) > 1 and "null" in value:
                facts.append("nullable")
            if key in _STRUCTURE and not (key == "items" and isinstance(value, list)):
                continue
            if key in _FLAGS:
                if is_true(value):
                    facts.append(_FLAGS[key])
            elif key == "enum":
                facts.append("enum " + " | ".join(code(spell(each)) for each in as_list(value)))
            elif key in ("example", "examples") and len(spell(value)) > _LONGEST_EXAMPLE:
                self.examples_left_out += 1
            elif key == "additionalProperties" and isinstance(value, dict):
                continue
            elif key not in _SAYS_NOTHING and not key.startswith("x-"):
                facts.append(f"{key} {code(spell(value))}")
        return facts


def _both(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A field that two parts of an `allOf` define has the inner fields of both."""
    if base != own and base.keys() & own.keys() & {"properties", "required", "allOf"}:
        return {"allOf": [base, own]}
    both = base | own
    if isinstance(base.get("items"), dict) and isinstance(own.get("items"), dict):
        both["items"] = _both(base["items"], own["items"])
    return both


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def name_of(reference: str) -> str:
    is_named = reference.startswith(("#/components/schemas/", "#/definitions/"))
    return unquote(reference.split("/", 3 if reference.startswith("#/c") else 2)[-1]) if is_named else reference


def unresolved(reference: str) -> str:
    return "not defined in this file" if reference.startswith("#") else "in another file"


def _type_of(schema: dict[str, Any]) -> str:
    stated = schema.get("type")
    kinds = [as_text(each) or "null" for each in stated] if isinstance(stated, list) else [as_text(stated)]
    kind = " or ".join(kinds if kinds == ["null"] else [each for each in kinds if each != "null"])
    form = as_text(schema.get("format"))
    return f"{kind} as {form}" if kind and form else kind or form
