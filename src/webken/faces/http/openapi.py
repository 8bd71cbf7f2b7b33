"""The OpenAPI description of the HTTP API."""

from typing import Any

from webken import __version__
from webken.faces.offering import Offer

_TEXT = {"type": "string"}
_BLOCK = {
    "type": "object",
    "properties": {
        "type": {"type": "string", "enum": ["text", "image"]},
        "text": _TEXT,
        "data": _TEXT,
        "mimeType": _TEXT,
    },
    "required": ["type"],
}
_FAILURE = {
    "type": "object",
    "properties": {"error": _TEXT, "code": _TEXT, "message": _TEXT, "remedy": _TEXT},
    "required": ["error"],
}
_FAILURES = {
    "400": "Bad arguments, or the tool failed.",
    "401": "The bearer token is missing or wrong.",
    "403": "The Origin is not allowed.",
    "413": "The body is too large.",
    "421": "The Host is not this server's.",
    "429": "The server is busy.",
}


def describe(offers: list[Offer], prefix: str, *, needs_token: bool) -> dict[str, Any]:
    health = {"operationId": "health", "security": [], "responses": {"200": _json({"type": "object"}, "It is up.")}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "webken", "version": __version__},
        "paths": {
            f"{prefix}/health": {"get": health},
            **{f"{prefix}/tools/{offer.name}": {"post": _operation(offer)} for offer in offers},
        },
        "components": {
            "schemas": {"Failure": _FAILURE},
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{"bearer": []}] if needs_token else [],
    }


def _operation(offer: Offer) -> dict[str, Any]:
    properties = {
        "content": {"type": "array", "items": _BLOCK},
        "details": offer.output_schema or {"type": "object"},
        "isError": {"type": "boolean", "description": "The work stopped part of the way."},
    }
    reply = {"type": "object", "properties": properties, "required": ["content", "details"]}
    failures = {status: _json({"$ref": "#/components/schemas/Failure"}, about) for status, about in _FAILURES.items()}
    return {
        "operationId": offer.name,
        "description": offer.description,
        "requestBody": {"required": True, **_json(offer.input_schema, "The tool's arguments.")},
        "responses": {"200": _json(reply, "What a model reads, and the same as data."), **failures},
    }


def _json(schema: dict[str, Any], description: str) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
