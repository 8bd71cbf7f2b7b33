"""OpenAPI 2 and 3 as a manual: a section for each operation and each schema."""

import re
from collections import Counter
from typing import Any, NamedTuple

from webken.extract.data.markup import code, item, nested, one_line
from webken.extract.data.schemas import FOR_REPEATS, SEE_SECTION, Schemas, unresolved
from webken.extract.data.trees import pointer_step
from webken.extract.data.values import as_dict, as_json, as_list, as_text, is_true, spell
from webken.extract.text import fence
from webken.model.document import Anchor

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_ABOUT_PARAMETER = ("name", "in", "required", "description", "schema", "content")
_EXTENSION = re.compile(r"""x-(?<=[\s"'{]x-)(?!nullable|webhooks)[\w.-]+["']?:""")
_SERVER = "Server (base URL)"
_FEWEST_INDEXED = 30
_LONGEST_EXAMPLE = 1_500
_LONGEST_BODY, _LONGEST_RESPONSE, _LONGEST_FAILURE = 60_000, 6_000, 300
_MOST_GROWTH, _LEAST_LIMIT = 4, 8_000_000


class TooLong(Exception):
    """References would make the manual many times the size of its source."""


class Manual(NamedTuple):
    markdown: str
    anchors: list[Anchor]
    title: str
    operations: int
    schemas: int
    examples_left_out: int
    extensions: int


def is_openapi(value: Any) -> bool:
    spec = as_dict(value)
    has_version = re.match(r"[23](\.|$)", as_text(spec.get("openapi") or spec.get("swagger")))
    return bool(has_version) and any(as_dict(spec.get(key)) for key in ("paths", "webhooks", "components"))


def write_manual(spec: dict[str, Any], source: str) -> Manual:
    return _Writer(spec, source).write()


class _Writer:
    def __init__(self, spec: dict[str, Any], source: str) -> None:
        self._spec, self._components = spec, as_dict(spec.get("components"))
        self._schemas = Schemas(spec, source)
        self._longest_response = min(_LONGEST_RESPONSE, FOR_REPEATS // (len(as_dict(spec.get("paths"))) + 1))
        self._schemes = as_dict(self._components.get("securitySchemes") or spec.get("securityDefinitions"))
        self._limit = max(_MOST_GROWTH * len(source), _LEAST_LIMIT)
        self._extensions = len(_EXTENSION.findall(source))
        self._blocks: list[str] = []
        self._anchors: list[Anchor] = []
        self._length = 0
        self._counts: Counter[str] = Counter()

    def write(self) -> Manual:
        title = one_line(as_text(as_dict(self._spec.get("info")).get("title"))) or "API"
        self._introduction(title)
        for heading, key in (("Operations", "paths"), ("Webhooks", "webhooks"), ("Webhooks", "x-webhooks")):
            if paths := as_dict(self._spec.get(key)):
                entries = {path: self._schemas.resolved(each) for path, each in paths.items() if path[:2] != "x-"}
                self._add(f"## {heading}", _index(entries))
                for path, entry in entries.items():
                    self._path(path, entry, f"/{key}{pointer_step(path)}")
        tags = [tag for tag in map(as_dict, as_list(self._spec.get("tags"))) if as_text(tag.get("description"))]
        if tags:
            self._add("## Tags", "\n".join(item(code(spell(tag.get("name"))), tag["description"]) for tag in tags))
        place = "/definitions" if "definitions" in self._spec else "/components/schemas"
        if schemas := as_dict(self._schemas.target(f"#{place}")):
            self._add("## Schemas")
            for name in schemas:
                self._schema(name, place + pointer_step(name))
        examples = self._counts["examples"] + self._schemas.examples_left_out
        return Manual(
            "\n".join(self._blocks),
            self._anchors,
            title,
            self._counts["operations"],
            len(schemas),
            examples,
            self._extensions,
        )

    def _add(self, *blocks: str) -> None:
        for block in filter(None, blocks):
            self._blocks.append(f"{block}\n")
            self._length += len(block) + 2
        if self._length > self._limit:
            raise TooLong

    def _heading(self, title: str, *anchors: str) -> None:
        self._anchors += [Anchor(str(name), self._length) for name in anchors if name]
        self._add("### " + re.sub(r"([*\[`\\]|(?<!\w)_)", r"\\\1", one_line(title)))

    def _introduction(self, title: str) -> None:
        spec, info = self._spec, as_dict(self._spec.get("info"))
        facts = [item("Version", as_text(info.get("version")) or "not stated"), *_servers(spec)]
        if base := as_text(spec.get("host")) + as_text(spec.get("basePath")):
            schemes = [f"{each}://" for each in as_list(spec.get("schemes")) if "host" in spec]
            facts += [item(_SERVER, scheme + base) for scheme in schemes or [""]]
        about = {"externalDocs": spec.get("externalDocs")} | info
        facts += [
            item(key, spell(about[key]))
            for key in ("license", "contact", "termsOfService", "externalDocs")
            if about.get(key)
        ]
        self._add(
            f"# {title}", "\n".join(facts), *(nested(as_text(info.get(key)), 1) for key in ("summary", "description"))
        )
        if self._schemes:
            self._add("## Authentication", "\n".join(map(self._scheme, self._schemes)))

    def _scheme(self, name: str) -> str:
        scheme = self._schemas.resolved(self._schemes[name])
        details = [item(key, spell(value)) for key, value in scheme.items() if key != "description"]
        return item(code(name), as_text(scheme.get("description")), "\n".join(details))

    def _path(self, path: str, entry: dict[str, Any], pointer: str) -> None:
        start, anchors = self._length, len(self._anchors)
        if reference := as_text(entry.get("$ref")):
            self._heading(path, pointer)
            self._add(f"Its operations are at {code(reference)}, {unresolved(reference)}.")
        for method, operation in entry.items():
            if method in METHODS:
                self._counts["operations"] += 1
                operation = self._schemas.resolved(operation)
                name = f"{method.upper()} {path}"
                own = as_text(operation.get("operationId"))
                self._heading(name, own, name, f"{pointer}/{method}", *_redoc_links(own, operation))
                if not pointer.startswith("/paths/"):
                    self._add("A webhook: the API sends this request, and your server responds.")
                self._operation(operation, entry)
        if self._length > start:
            place = anchors + sum(anchor.start == start for anchor in self._anchors[anchors:])
            self._anchors[place:place] = [Anchor(name, start, self._length - 1) for name in (str(path), pointer)]

    def _operation(self, operation: dict[str, Any], entry: dict[str, Any]) -> None:
        texts = [as_text(each.get(key)) for each in (operation, entry) for key in ("summary", "description")]
        self._add(*(nested(text, 3) for text in dict.fromkeys(texts)), self._about(operation, entry))
        listed = map(self._schemas.resolved, as_list(entry.get("parameters")) + as_list(operation.get("parameters")))
        # An operation's own parameter replaces its path's.
        parameters = {spell([each.get(key) for key in ("name", "in", "$ref")]): each for each in listed}.values()
        if plain := [self._parameter(each) for each in parameters if each.get("in") != "body"]:
            self._add("Parameters:\n" + "\n".join(plain))
        if any(each.get("in") == "formData" for each in parameters) and (types := self._types(operation, "consumes")):
            self._add(f"Request body: {types}, with the parameters in formData")
        for body in parameters:
            if body.get("in") == "body":
                self._body(body, self._content(body, operation, "consumes"))
        if body := self._schemas.resolved(operation.get("requestBody")):
            self._body(body, as_dict(body.get("content")))
        responses = as_dict(operation.get("responses")).items()
        if lines := [self._response(status, each, operation) for status, each in responses if status[:2] != "x-"]:
            self._add("Responses:\n" + "\n".join(lines))
        if callbacks := operation.get("callbacks"):
            self._add("Callbacks:", fence(as_json(callbacks), "json").rstrip())

    def _about(self, operation: dict[str, Any], entry: dict[str, Any]) -> str:
        facts = []
        if reference := as_text(operation.get("$ref")):
            facts.append(item(f"Defined at {code(reference)}, {unresolved(reference)}"))
        if is_true(operation.get("deprecated")):
            facts.append(item("Deprecated"))
        if name := as_text(operation.get("operationId")):
            facts.append(item("Operation id", code(name)))
        if tags := as_list(operation.get("tags")):
            facts.append(item("Tags", ", ".join(map(spell, tags))))
        if isinstance(security := operation.get("security", self._spec.get("security")), list):
            facts.append(item("Authentication", " or ".join(map(self._requirement, security)) or "none"))
        if link := as_text(as_dict(operation.get("externalDocs")).get("url")):
            facts.append(item("Docs", link))
        return "\n".join(facts + (_servers(operation) or _servers(entry)))

    def _requirement(self, requirement: Any) -> str:
        needs = []
        for name, scopes in as_dict(requirement).items():
            scheme = self._schemas.resolved(self._schemes.get(name))
            how = " ".join(filter(None, (as_text(scheme.get(key)) for key in ("type", "scheme", "in", "name"))))
            if as_list(scopes):
                how += f", scopes {', '.join(code(spell(scope)) for scope in scopes)}"
            needs.append(f"{code(name)} ({how})" if how else code(name))
        return " and ".join(needs) or "none"

    def _parameter(self, parameter: dict[str, Any]) -> str:
        if reference := as_text(parameter.get("$ref")):
            return item(f"{code(reference)} ({unresolved(reference)})")
        encoding, media = next(iter(_by_schema(as_dict(parameter.get("content")))), ("", {}))
        # In version 2 a parameter is its own schema.
        own = {key: value for key, value in parameter.items() if key not in _ABOUT_PARAMETER}
        schema = as_dict(parameter.get("schema") or media.get("schema")) | own
        place = f"in {as_text(parameter.get('in'))}" + (f" as {encoding}" if encoding else "")
        required = "required" if is_true(parameter.get("required")) else ""
        name = parameter.get("name")
        return self._schemas.field(
            code(name if isinstance(name, str) else ""),
            schema,
            place,
            required,
            text=as_text(parameter.get("description")),
        )

    def _content(self, holder: dict[str, Any], operation: dict[str, Any], key: str) -> dict[str, Any]:
        """Version 2's body or response, in the form of version 3."""
        if "schema" not in holder:
            return as_dict(holder.get("content"))
        examples = {name: {"value": each} for name, each in as_dict(holder.get("examples")).items()}
        return {self._types(operation, key): {"schema": holder["schema"], "examples": examples}}

    def _types(self, operation: dict[str, Any], key: str) -> str:
        return ", ".join(map(as_text, as_list(operation.get(key, self._spec.get(key)))))

    def _body(self, body: dict[str, Any], content: dict[str, Any]) -> None:
        label = "Request body (required)" if is_true(body.get("required")) else "Request body"
        if reference := as_text(body.get("$ref")):
            self._add(f"{label}: {code(reference)}, {unresolved(reference)}.")
        for types, media in _by_schema(content):
            kind, facts, text, fields = self._schemas.describe(media.get("schema"), _LONGEST_BODY)
            required = as_list(self._schemas.resolved(media.get("schema")).get("required"))
            if required and SEE_SECTION in facts:
                facts = [f"requires {' and '.join(code(spell(name)) for name in required)}", *facts]
            if encoding := media.get("encoding"):
                facts = [*facts, f"encoding {code(spell(encoding))}"]
            summary = ", ".join(filter(None, (types, kind, *facts)))
            texts = [nested(each, 3) for each in dict.fromkeys((as_text(body.get("description")), text))]
            self._add(f"{label}: {summary}", *texts, fields and f"Body parameters:\n{fields}", self._example(media))

    def _response(self, status: str, response: Any, operation: dict[str, Any]) -> str:
        response = self._schemas.resolved(response)
        if reference := as_text(response.get("$ref")):
            return item(code(status), f"{code(reference)}, {unresolved(reference)}")
        below = []
        longest = self._longest_response if status.startswith("2") else min(self._longest_response, _LONGEST_FAILURE)
        for types, media in _by_schema(self._content(response, operation, "produces")):
            kind, facts, text, fields = self._schemas.describe(media.get("schema"), longest)
            below.append(item(", ".join(filter(None, (types, kind, *facts))) or "any", text, fields))
            if example := self._example(media):
                below.append(item("Example", example.partition("\n")[2]))
        for name, header in as_dict(response.get("headers")).items():
            below.append(self._parameter(self._schemas.resolved(header) | {"name": name, "in": "header"}))
        for name, link in as_dict(response.get("links")).items():
            below.append(item(f"Link {code(name)}", code(spell(self._schemas.resolved(link)))))
        return item(code(status), as_text(response.get("description")), "\n".join(below))

    def _example(self, media: dict[str, Any]) -> str:
        """The first, if it is short."""
        named = [self._schemas.resolved(each).get("value") for each in as_dict(media.get("examples")).values()]
        examples = [each for each in (media.get("example"), *named) if each is not None]
        self._counts["examples"] += len(examples)
        if not examples or len(text := as_text(examples[0]) or as_json(examples[0])) > _LONGEST_EXAMPLE:
            return ""
        self._counts["examples"] -= 1
        return "Example:\n" + fence(text).rstrip()

    def _schema(self, name: str, pointer: str) -> None:
        self._heading(name, name, pointer)
        kind, facts, text, fields = self._schemas.named(f"#{pointer}")
        self._add(f"Schema: {', '.join(filter(None, (kind, *facts))) or 'any'}", nested(text, 3), fields)


def _redoc_links(name: str, operation: dict[str, Any]) -> list[str]:
    tags = [f"tag/{spell(tag).replace(' ', '-')}/" for tag in as_list(operation.get("tags"))[:1]]
    return [f"{start}operation/{name}" for start in ("", *tags) if name]


def _index(entries: dict[str, dict[str, Any]]) -> str:
    """An outline has no room for hundreds of operations."""
    methods = {path: [key.upper() for key in entry if key in METHODS] for path, entry in entries.items()}
    if sum(map(len, methods.values())) < _FEWEST_INDEXED:
        return ""
    return "\n".join(item(f"{', '.join(names)} {code(one_line(path))}".strip()) for path, names in methods.items())


def _by_schema(content: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """Media types that share a schema, as one."""
    groups: list[tuple[str, dict[str, Any]]] = []
    for name, media in content.items():
        if groups and as_dict(media).get("schema") == groups[-1][1].get("schema"):
            groups[-1] = f"{groups[-1][0]} or {name}", as_dict(media) | groups[-1][1]
        else:
            groups.append((name, as_dict(media)))
    return groups


def _servers(holder: dict[str, Any]) -> list[str]:
    lines = []
    for server in map(as_dict, as_list(holder.get("servers"))):
        variables = "\n".join(item(code(name), spell(each)) for name, each in as_dict(server.get("variables")).items())
        about = f" ({one_line(text)})" if (text := as_text(server.get("description"))) else ""
        lines.append(item(_SERVER, as_text(server.get("url")) + about, variables))
    return lines
