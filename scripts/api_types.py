"""Prints the HTTP API as TypeScript declarations, against which the atlas is type-checked.

    buf build --output -#format=json | python scripts/api_types.py

Every message becomes an interface in the namespace `V1`, as the gateway prints it. `GetRoutes` and
`PostRoutes` give each path's request and reply.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

type Descriptor = dict[str, Any]

PACKAGE = "misa.v1"
SCALARS = {"TYPE_BOOL": "boolean", "TYPE_STRING": "string", "TYPE_BYTES": "string"}
WELL_KNOWN = {".google.protobuf.Timestamp": "string", ".google.protobuf.Duration": "string"}


def name_of(type_name: str) -> str:
    if type_name.startswith(f".{PACKAGE}."):
        return "V1" + type_name.removeprefix(f".{PACKAGE}")
    return WELL_KNOWN.get(type_name, "unknown")


def type_of(field: Descriptor) -> str:
    if "typeName" in field:
        return name_of(field["typeName"])
    return SCALARS.get(field["type"], "number")


def declare_field(field: Descriptor, map_entries: dict[str, Descriptor]) -> str:
    entry = map_entries.get(field.get("typeName", "").rpartition(".")[2])
    if entry:
        return f"{field['name']}: Record<string, {type_of(entry['field'][1])}>;"
    if field["label"] == "LABEL_REPEATED":
        return f"{field['name']}: {type_of(field)}[];"
    may_be_absent = field["type"] == "TYPE_MESSAGE" or "oneofIndex" in field
    return f"{field['name']}{'?' if may_be_absent else ''}: {type_of(field)};"


def declare_types(messages: list[Descriptor], enums: list[Descriptor]) -> Iterator[str]:
    for enum in enums:
        values = " | ".join(json.dumps(value["name"]) for value in enum["value"])
        yield f"type {enum['name']} = {values};"
    for message in messages:
        nested = message.get("nestedType", [])
        map_entries = {m["name"]: m for m in nested if m.get("options", {}).get("mapEntry")}
        yield f"interface {message['name']} {{"
        yield from (declare_field(field, map_entries) for field in message.get("field", []))
        yield f"}} namespace {message['name']} {{"
        yield from declare_types(
            [m for m in nested if m["name"] not in map_entries], message.get("enumType", [])
        )
        yield "}"


def declare_routes(methods: list[Descriptor], verb: str) -> Iterator[str]:
    yield f"interface {verb.title()}Routes {{"
    for method in methods:
        if path := method.get("options", {}).get(f"[{PACKAGE}.http]", {}).get(verb):
            request, reply = name_of(method["inputType"]), name_of(method["outputType"])
            yield f"{json.dumps(path)}: {{ request: {request}; reply: {reply} }};"
    yield "}"


def declare_api(files: list[Descriptor]) -> Iterator[str]:
    yield "declare namespace V1 {"
    for file in files:
        yield from declare_types(file.get("messageType", []), file.get("enumType", []))
    yield "}"
    services = [service for file in files for service in file.get("service", [])]
    methods = [method for service in services for method in service.get("method", [])]
    yield from declare_routes(methods, "get")
    yield from declare_routes(methods, "post")


if __name__ == "__main__":
    image = json.load(sys.stdin)
    print(*declare_api([file for file in image["file"] if file["package"] == PACKAGE]), sep="\n")
