"""The API's generated schema, and the reference page that is drawn from it."""

from collections import defaultdict
from functools import cache
from typing import Any, TypedDict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiYamlRenderer
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request

SchemaPart = dict[str, Any]

IN_A_CAMPAIGN = "/api/v1/campaigns/{campaign_id}"
METHODS = ("get", "post", "patch", "delete")
TYPES = {
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "string": "text",
    "object": "an object",
}
FORMATS = {"date-time": "a date and time", "binary": "a file", "uri": "a URL"}
# An id's bounds are only those of the database.
UNBOUNDED = 2**31 - 1


class Field(TypedDict):
    name: str
    # Its type in words, and the object to link to after them.
    words: str
    object: str
    notes: list[str]
    required: bool
    about: str


class Operation(TypedDict):
    id: str
    method: str
    # Each part, so that a narrow screen breaks the line after a slash.
    path: list[str]
    about: str
    asks: list[Field]
    sends: list[Field]
    multipart: bool
    status: str
    is_list: bool
    reply: str
    media_type: str


def _name(node: SchemaPart) -> str:
    """The component that a node refers to or is a list of, if any."""
    node = node.get("items", node)
    return (node.get("allOf") or [node])[0].get("$ref", "").rpartition("/")[2]


def _in_words(node: SchemaPart) -> str:
    if node.get("type") == "array":
        return f"a list, each {_in_words(node.get('items', {}))}"
    if _name(node):
        return ""
    words: str = FORMATS.get(node.get("format", "")) or TYPES.get(node.get("type", ""), "anything")
    if "enum" in node:
        words = " | ".join(str(choice) for choice in node["enum"] if choice not in (None, ""))
    elif "maxLength" in node:
        words += f" of up to {node['maxLength']:,} characters"
    elif "minimum" in node and node.get("maximum", UNBOUNDED) < UNBOUNDED:
        words += f" from {node['minimum']:,} to {node['maximum']:,}"
    return words


def _field(name: str, node: SchemaPart, *, required: bool, about: str = "") -> Field:
    notes = ["or null"] if node.get("nullable") else []
    if node.get("default") not in (None, ""):
        notes.append(f"default {str(node['default']).lower()}")
    # The schema lists each choice again, under the description.
    about = (about or node.get("description", "")).partition("* `")[0].strip()
    return Field(name=name, words=_in_words(node), object=_name(node), notes=notes, required=required, about=about)


def _fields(node: SchemaPart, *, sent: bool) -> list[Field]:
    return [
        _field(name, each, required=sent and name in node.get("required", ()))
        for name, each in node.get("properties", {}).items()
    ]


def _carried(message: SchemaPart) -> tuple[str, str]:
    """The media type of a request or a reply, and the component in it."""
    for media_type, content in message.get("content", {}).items():
        return media_type, _name(content["schema"])
    return "", ""


def _operation(path: str, method: str, operation: SchemaPart, components: SchemaPart) -> Operation:
    status, reply = min(operation["responses"].items())
    (replied, name), (sent, body) = _carried(reply), _carried(operation.get("requestBody", {}))
    listed = components.get(name, {}).get("properties", {}) if name.endswith("List") else {}
    return {
        "id": operation["operationId"],
        "method": method.upper(),
        "path": path.replace(IN_A_CAMPAIGN, "C").split("/")[:-1],
        "about": operation.get("description", ""),
        "asks": [
            _field(
                each["name"], each["schema"], required=each.get("required", False), about=each.get("description", "")
            )
            for each in operation.get("parameters", ())
            if each["in"] == "query"
        ],
        "sends": _fields(components.get(body, {}), sent=True),
        "multipart": sent.startswith("multipart/"),
        "status": status,
        "is_list": "next" in listed,
        "reply": _name(listed["results"]) if "next" in listed else name,
        "media_type": replied,
    }


@cache
def schema() -> SchemaPart:
    return SchemaGenerator().get_schema(request=None, public=True)


@cache
def _schema_file(form: str) -> bytes:
    renderer = OpenApiJsonRenderer() if form == "json" else OpenApiYamlRenderer()
    return renderer.render(schema(), renderer_context={})


class SchemaFile(SpectacularAPIView):
    """Serves the schema from a cache. Anyone may ask for it, and it takes as long to build as a hundred rolls."""

    schema = None

    def get(self, request: Request) -> HttpResponse:
        renderer = request.accepted_renderer
        headers = {"Content-Disposition": f'inline; filename="{schema()["info"]["title"]}.{renderer.format}"'}
        media_type = f"{renderer.media_type}; charset={renderer.charset}" if renderer.charset else renderer.media_type
        return HttpResponse(_schema_file(renderer.format), media_type, headers=headers)


@cache
def reference() -> dict[str, object]:
    components, groups = schema()["components"]["schemas"], defaultdict(list)
    for path, methods in schema()["paths"].items():
        for method in filter(methods.get, METHODS):
            groups[methods[method]["tags"][0]].append(_operation(path, method, methods[method], components))
    operations = [operation for group in groups.values() for operation in group]
    wanted = [each["reply"] for each in operations]
    wanted += [field["object"] for each in operations for field in each["sends"]]
    objects: dict[str, list[Field]] = {}
    for name in wanted:
        if name and name not in objects:
            objects[name] = _fields(components[name], sent=name.endswith("Request"))
            wanted += [field["object"] for field in objects[name]]
    return {"groups": sorted(groups.items()), "objects": sorted(objects.items())}


@require_safe
def reference_page(request: HttpRequest) -> HttpResponse:
    return render(request, "api_reference.html", reference())
