import json

import pytest
import yaml

import webken
from support.pages import SENTENCE, article, failure, quoted
from support.site import Response
from webken import Session

SPEC = """\
openapi: 3.1.0
info: {title: Kettle, version: 1.10, description: "# Welcome\\n```\\nnever closed"}
servers: [{url: "https://kettle.test/v1"}]
security: [{key: []}]
paths:
  /brews/{brew_id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    put:
      operationId: replaceBrew
      description: "## Notes\\nPours the old one away."
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}
      responses:
        200: {description: Done, content: {application/json: {schema: {$ref: "other.yaml#/Cup"}}}}
    get: {security: [], deprecated: true, responses: {404: {$ref: "#/components/responses/Gone"}}}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}
  parameters: {Id: {name: brew_id, in: path, required: true, schema: {type: string, example: 007}}}
  schemas:
    Base: {properties: {tea: {$ref: "#/components/schemas/Tea"}}}
    Order:
      allOf:
        - $ref: "#/components/schemas/Base"
        - required: [tea]
          properties:
            grams: {type: number, default: 1.10, maximum: 1e3}
            milk: {type: [string, "null"], enum: [yes, no, "1"]}
    Tea: {type: object, properties: {blend: {type: array, items: {$ref: "#/components/schemas/Tea"}}}}
"""
PUT = """\
### PUT /brews/{brew_id}

#### Notes
Pours the old one away.

- Operation id: `replaceBrew`
- Authentication: `key` (apiKey header X-Key)

Parameters:
- `brew_id` (string, in path, required, example `007`)

Request body (required): application/json, `Order`, includes `Base`

Body parameters:
- `tea` (`Tea`, required)
  - `blend` (array of `Tea`, recursive)
- `grams` (number, default `1.10`, maximum `1e3`)
- `milk` (string, nullable, enum `yes` | `no` | `"1"`)

Responses:
- `200`: Done
  - application/json, `other.yaml#/Cup`, in another file"""
SWAGGER = {
    "swagger": "2.0",
    "info": {"title": "Pots", "version": "2"},
    "host": "pots.test",
    "schemes": ["https"],
    "consumes": ["application/json"],
    "securityDefinitions": {"login": {"type": "oauth2"}},
    "paths": {
        "/pots": {
            "post": {
                "security": [{"login": ["write"]}],
                "parameters": [
                    {"name": "dry", "in": "query", "type": "boolean", "default": False},
                    {"name": "body", "in": "body", "schema": {"$ref": "#/definitions/Pot"}},
                ],
            }
        }
    },
    "definitions": {"Pot": {"required": ["litres"], "properties": {"litres": {"type": "integer"}}}},
}


@pytest.fixture
def url(site):
    return site.serve("/spec", Response(SPEC, content_type="text/plain"))


@pytest.mark.parametrize(
    "name", ["PUT /brews/{brew_id}", "replaceBrew", "operation/replaceBrew", "#/paths/~1brews~1{brew_id}/put"]
)
async def test_an_operation_is_a_section_with_its_references_resolved(web, url, name):
    assert quoted((await web.fetch(url, section=name)).text) == [PUT]


@pytest.mark.parametrize("query", ["What does PUT /v1/brews/{id} take?", "replaceBrew"])
async def test_a_query_that_names_an_operation_gets_it(web, url, query):
    assert quoted((await web.fetch(url, query=query)).text) == [PUT]


async def test_asking_for_an_operations_parameters_in_other_words_gives_all_of_them(web, url):
    reply = (await web.fetch(url, query="parameters for pouring the old brew away", max_chars=3000)).text
    assert quoted(reply)[0] == PUT
    assert len(reply) <= 3000


async def test_other_sections(web, url):
    text = (await web.fetch(url, section="get /brews/{brew_id}")).text
    assert "- Deprecated\n- Authentication: none" in text
    assert "`#/components/responses/Gone`, not defined in this file" in text
    assert (await web.fetch(url, section="/brews/{brew_id}")).text.count("\n### ") == 2
    assert "`grams`" in (await web.fetch(url, section="#/components/schemas/Order")).text
    assert "version: 1.10" in (await web.fetch(url, raw=True, section="/info")).text


async def test_a_small_spec_is_unchanged_and_a_long_one_lists_its_operations(site, web, url):
    assert quoted((await web.fetch(url)).text) == [f"````yaml\n{SPEC}````"]
    paths = {f"/pots{n}": {"get": {"description": SENTENCE * 5}, "put": {}} for n in range(90)}
    text = (await web.fetch(site.serve("/long", SWAGGER | {"paths": paths}))).text
    assert "180 operations, 1 schema" in text
    assert "- GET, PUT `/pots89`" in text


def test_version_2_in_json_and_in_yaml():
    markdown = webken.convert(json.dumps(SWAGGER)).markdown
    assert markdown == webken.convert(yaml.safe_dump(SWAGGER, sort_keys=False)).markdown
    for line in (
        "- Server (base URL): https://pots.test",
        "- Authentication: `login` (oauth2, scopes `write`)",
        "- `dry` (boolean, in query, default `false`)",
        "Request body: application/json, `Pot`\n\nBody parameters:\n- `litres` (integer, required)",
    ):
        assert line in markdown


def test_references_that_multiply_or_loop_stay_in_proportion():
    def refer(n):
        return {"$ref": f"#/definitions/S{n % 300}"}

    schemas = {f"S{n}": {"properties": {name: refer(n + 1) for name in "abcd"}} for n in range(300)}
    for n in range(40):
        extended = {"allOf": [{"$ref": f"#/definitions/T{n + 1}"}, {"required": ["a"]}]}
        schemas[f"T{n}"] = {"properties": dict.fromkeys("abcd", extended)}
    schemas |= {"Self": {"$ref": "#/definitions/Self"}, "Own": {"allOf": [{"$ref": "#/definitions/Own"}, refer(1)]}}
    document = webken.convert(json.dumps(SWAGGER | {"definitions": schemas}))
    assert document.kind == "openapi"
    assert len(document.markdown) < 2_000_000


BUNDLE = '<div id="swagger-ui"></div><script src="swagger-ui-bundle.js"></script>'
VIEWERS = {
    "Redoc": '<redoc spec-url="../spec"></redoc><script src="redoc.standalone.js"></script>',
    "Redoc.init": "<div></div><script>Redoc.init('/spec', {})</script>",
    "RapiDoc": "<rapi-doc spec-url=/spec></rapi-doc>",
    "Scalar": '<script id="api-reference" data-url="/spec"></script>',
    "Elements": '<elements-api apiDescriptionUrl="/spec"></elements-api>',
    "Swagger UI": BUNDLE
    + "<script>SwaggerUIBundle({\n// url: '/old'\noauth2RedirectUrl: '/x', url: '/spec'})</script>",
    "its own script": BUNDLE + '<script src="./start.js"></script>',
    "configUrl": BUNDLE + '<script src="./configured.js"></script>',
}


@pytest.mark.parametrize("page", VIEWERS.values(), ids=list(VIEWERS))
async def test_a_viewer_leads_to_its_spec(site, web, url, page):
    site["/docs/start.js"] = 'SwaggerUIBundle({urls: [{url: "/missing"}, {url: "/spec"}]})'
    site["/docs/configured.js"] = 'SwaggerUIBundle({url: "https://petstore.swagger.io/v2", "configUrl" : "/config"})'
    site["/config"] = {"url": "/spec"}
    result = await web.fetch(site.serve("/docs/", f"<!doctype html><title>API</title>{page}"), via="direct")
    assert PUT in result.text
    assert result.data.url == url


async def test_a_spec_inside_the_viewers_script(site, web):
    site["/init.js"] = f'var options = {{"swaggerDoc": {json.dumps(SWAGGER)}}}; SwaggerUIBundle(options)'
    page = site.serve("/", f'<!doctype html>{BUNDLE}<script src="init.js"></script>')
    assert "### POST /pots" in (await web.fetch(page, via="direct")).text


async def test_docs_are_found_through_a_viewer(site, web, url):
    page = site.serve("/docs/", f"<!doctype html><title>API</title>{VIEWERS['Redoc']}")
    assert "Pours the old one away" in (await web.docs(page, query="replace a brew")).text


async def test_an_article_about_a_viewer_is_read_as_it_is(site, web, url):
    page = site.serve("/", article(text=f"{SENTENCE * 9} <code>SwaggerUIBundle({{url: '/spec'}})</code>"))
    assert "harbour pilot" in (await web.fetch(page)).text
    assert "/spec" not in site.paths


async def test_another_scripts_address_is_no_spec(site, other_site, web):
    page = f'<!doctype html><p>We use Redoc.</p><script data-url="{other_site.origin}/count"></script>'
    assert "We use Redoc" in (await web.fetch(site.serve("/", page))).text


async def test_a_spec_elsewhere_needs_its_own_permission(site, other_site, web):
    page = site.serve("/", f'<!doctype html><redoc spec-url="{other_site.serve("/spec", SWAGGER)}"></redoc>')
    assert other_site.origin in str(await failure(web.fetch(page)))
    assert not other_site.requests


async def test_a_public_page_never_leads_to_a_private_spec(internet, site, url):
    page = internet.host("a.test").serve(
        "/", f'<!doctype html><redoc spec-url="{url.replace("http:", "https:")}"></redoc>'
    )
    async with Session(network=internet.network(), allow=[site.origin.replace("http:", "https:")]) as web:
        assert (await failure(web.fetch(page))).code == "refused"
    assert not site.connections


async def test_a_very_large_spec_answers_with_the_few_sections_that_hold_every_word(web, url, monkeypatch):
    monkeypatch.setattr("webken.tools.data_selection._LONGEST_RANKED_AT_ONCE", 100)
    assert quoted((await web.fetch(url, query="pours the old one away")).text) == [PUT]
    assert "Pours the old one away" in (await web.fetch(url, query="pours the old kettle away")).text


ROUTES = ["/api/v2/pots", "/api/v2/pots/{id}", "/api/v2/pots/spare", "/api/v2/pots/{id}/lids", "/v1/cups", "/v2/cups"]


async def test_a_request_as_it_is_sent_names_its_operation(site, web):
    url = site.serve("/routes", SWAGGER | {"paths": {path: {"get": {}} for path in ROUTES}})
    wanted = {"/pots": 0, "/api/v2/pots/7": 1, "/pots/spare": 2, "https://pots.test/api/v2/pots/7/lids?full=1": 3}
    for path, number in wanted.items():
        assert quoted((await web.fetch(url, section=f"GET {path}")).text) == [f"### GET {ROUTES[number]}"]
    for name in ("GET /cups", "GET /lids", "PUT /pots"):
        with pytest.raises(webken.Error, match="No section"):
            await web.fetch(url, section=name)


async def test_an_operation_whose_name_is_in_the_query_leads(site, web):
    crowd = {"description": "Body fields of a brew run. The trigger of the brew run, in the body, has these fields."}
    paths = {f"/runs/step{n}": {"post": crowd} for n in range(3)} | {"/runs": {"post": {"operationId": "triggerRun"}}}
    paths["/runs"]["post"]["description"] = "Use it to trigger one run, when the water is hot and the pot is empty."
    reply = await web.fetch(site.serve("/runs", SWAGGER | {"paths": paths}), query="body fields to trigger a brew run")
    assert quoted(reply.text)[0].startswith("### POST /runs\n")


def test_version_2_forms_examples_and_titles_that_repeat_a_name():
    schema = {"properties": {"pot_id": {"type": "string", "title": "Pot Id"}, "size": {"title": "Litres"}}}
    operation = {
        "consumes": ["multipart/form-data"],
        "parameters": [{"name": "photo", "in": "formData", "type": "file"}],
        "responses": {"200": {"schema": schema, "examples": {"application/json": {"pot_id": "a"}}}},
    }
    markdown = webken.convert(json.dumps(SWAGGER | {"paths": {"/pots": {"post": operation}}})).markdown
    assert "Request body: multipart/form-data, with the parameters in formData" in markdown
    assert "- `pot_id` (string)\n" in markdown
    assert "- `size`: Litres" in markdown
    assert '"pot_id": "a"' in markdown
    assert '"application/json"' not in markdown


def manual_of(**parts):
    return webken.convert(json.dumps({"openapi": "3.1.0", "info": {"title": "Kettle"}, **parts})).markdown


def test_a_choice_keeps_its_title_beside_its_description():
    choices = [{"const": 1, "title": "GREEN", "description": "Not oxidised"}, {"const": 2, "title": "BLACK"}]
    markdown = manual_of(components={"schemas": {"Tea": {"oneOf": choices}}})
    assert "- title `GREEN`, const `1`: Not oxidised\n- const `2`: BLACK\n" in markdown


def test_a_field_that_two_parts_define_has_the_inner_fields_of_both():
    def part(name):
        inner = {"properties": {name: {"type": "string"}}, "required": [name]}
        return {"properties": {"lid": inner, "cups": {"items": inner}}}

    markdown = manual_of(components={"schemas": {"Pot": {"allOf": [part("colour"), part("size")]}}})
    assert markdown.count("  - `colour` (string, required)\n  - `size` (string, required)\n") == 2


def test_encodings_links_and_webhooks_are_told():
    operation = {
        "parameters": [{"name": "filter", "in": "query", "content": {"application/json": {"schema": {}}}}],
        "requestBody": {"content": {"multipart/form-data": {"encoding": {"photo": {"contentType": "image/png"}}}}},
        "responses": {"201": {"links": {"pot": {"operationId": "getPot"}}}},
    }
    paths, webhooks = manual_of(paths={"/pots": {"post": operation}}, webhooks={"boiled": {"post": {}}}).split("## Web")
    assert "- `filter` (in query as application/json)" in paths
    assert 'multipart/form-data, encoding `{"photo": {"contentType": "image/png"}}`' in paths
    assert 'Link `pot`: `{"operationId": "getPot"}`' in paths
    assert "A webhook" in webhooks
    assert "A webhook" not in paths


def test_a_body_that_is_too_long_to_repeat_names_its_required_fields():
    order = {"properties": {"tea": {"description": "Leaves. " * 8000}, "milk": {}}, "required": ["tea"]}
    body = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Order"}}}}
    markdown = manual_of(paths={"/orders": {"post": {"requestBody": body}}}, components={"schemas": {"Order": order}})
    assert "`Order`, requires `tea`, see its section" in markdown


def crews(site):
    failures = {"200": {"description": "Done"}, "409": {"description": "Taken"}}
    paths = {
        "/crews": {"get": {"summary": "List crews"}, "post": {"summary": "Create a crew", "responses": failures}},
        "/crews/{id}/pages": {"get": {"summary": "Page through the pages of crews, page by page"}},
        "/crews/{id}/bans": {"put": {"operationId": "ban_sailor_from_crew"}},
    }
    schemas = {"BanSailorFromCrewRequest": {"description": "Ban a sailor from a crew. Creating a crew may mean a ban."}}
    return site.serve("/crews", SWAGGER | {"paths": paths, "definitions": schemas})


@pytest.mark.parametrize(
    ("query", "operation"),
    [
        ("ban a sailor from a crew", "PUT /crews/{id}/bans"),
        ("how do I add a crew", "POST /crews"),
        ("how do I page through crews", "GET /crews"),
        ("what does 409 mean for creating a crew", "POST /crews"),
    ],
)
async def test_a_query_that_says_what_an_operation_does_gets_it_first(site, web, query, operation):
    assert quoted((await web.fetch(crews(site), query=query)).text)[0].startswith(f"### {operation}\n")
