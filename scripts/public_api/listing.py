"""Lists all that can be reached from the crate `stagelight`, following its re-exports into the crates beneath it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from signatures import Json, Printer, tagged

FACADE = "stagelight"
# Which other auto traits there are depends on the toolchain.
AUTO_TRAITS = ("Send", "Sync")
COMPILER_TRAITS = ("StructuralPartialEq", "TrivialClone")
STANDARD = ("std", "core", "alloc")
TYPES = ("struct", "enum", "trait", "type_alias")

# Where an item is defined: its crate, its modules, and its name.
Origin = tuple[str, ...]


@dataclass(frozen=True)
class Export:
    path: str
    crate: str
    id: int


class Listing:
    def __init__(self, files: list[Path]) -> None:
        self.crates: dict[str, Json] = {file.stem: json.loads(file.read_text()) for file in files}
        self.defined = {
            (tuple(entry["path"]), entry["kind"]): int(id)
            for crate in self.crates.values()
            for id, entry in crate["paths"].items()
            if entry["crate_id"] == 0 and id in crate["index"]
        }
        self.foreign: list[str] = []
        self.exports = sorted(self.walk("", FACADE, self.crates[FACADE]["root"]), key=lambda export: export.path)
        nearest_last = sorted(self.exports, key=lambda export: -export.path.count("::"))
        self.names = {self.origin(export.crate, export.id): export.path for export in nearest_last}
        # What a signature names, but a user cannot.
        self.unreachable: set[str] = set()

    def item(self, crate: str, id: int) -> Json:
        return self.crates[crate]["index"][str(id)]

    def origin(self, crate: str, id: int) -> Origin:
        return tuple(self.crates[crate]["paths"].get(str(id), {"path": [crate, f"(hidden item {id})"]})["path"])

    def walk(self, prefix: str, crate: str, module: int) -> Iterator[Export]:
        for id in self.item(crate, module)["inner"]["module"]["items"]:
            item, owner = self.item(crate, id), crate
            name, use = item["name"], item["inner"].get("use")
            if use:
                name, id = use["name"], use["id"]
            if str(id) not in self.crates[crate]["index"]:
                target = self.crates[crate]["paths"][str(id)]
                owner = target["path"][0]
                if owner not in self.crates:
                    self.foreign.append(f"use {prefix}{name} = {'::'.join(target['path'])}")
                    continue
                id = self.defined[tuple(target["path"]), target["kind"]]
            if "module" not in self.item(owner, id)["inner"]:
                yield Export(prefix + name, owner, id)
            else:
                yield from self.walk(prefix if use and use["is_glob"] else f"{prefix}{name}::", owner, id)

    def name(self, crate: str, id: int) -> str:
        origin = self.origin(crate, id)
        if origin in self.names:
            return self.names[origin]
        if origin[0] in self.crates:
            self.unreachable.add("::".join(origin))
        if origin[0] in STANDARD:
            # Ours has the bare name.
            return "std::Error" if origin[-1] == "Error" else origin[-1]
        return f"{origin[0].removesuffix('_types').removesuffix('_core')}::{origin[-1]}"

    def lines(self) -> Iterator[str]:
        yield from sorted(self.foreign)
        for export in self.exports:
            kind, _ = tagged(self.item(export.crate, export.id)["inner"])
            first = self.name(export.crate, export.id)
            if kind in TYPES:
                yield ""
            if first != export.path:
                yield f"use {export.path} = {first}"
            else:
                yield from Item(self, export.crate).describe(export.path, export.id)


class Item:
    """Describes the items of one crate. Each line is one promise, so that adding to the API only adds lines."""

    def __init__(self, listing: Listing, crate: str) -> None:
        self.listing, self.crate = listing, crate
        self.print = Printer(lambda id: listing.name(crate, id))

    def get(self, id: int) -> Json:
        return self.listing.item(self.crate, id)

    def names(self, ids: list[int], can_grow: bool) -> str:
        """Users' literals and patterns name every member of what cannot grow, so a new member changes its line."""
        return "{ .. }" if can_grow else "{ " + ", ".join(self.get(id)["name"] for id in ids) + " }"

    def describe(self, path: str, id: int) -> Iterator[str]:
        item = self.get(id)
        kind, inner = tagged(item["inner"])
        can_grow = "non_exhaustive" in item["attrs"]
        head = path + (self.print.parameters(inner["generics"]) if kind in TYPES else "")
        match kind:
            case "function":
                yield self.print.function(path, inner)
            case "constant" | "assoc_const" | "static":
                yield f"const {path}: {self.print.type(inner['type'])}"
            case "type_alias" | "assoc_type":
                value = f" = {self.print.type(inner['type'])}" if inner["type"] else ""
                yield f"type {head}{': ' * bool(inner.get('bounds'))}{self.print.bounds(inner.get('bounds', []))}{value}"
            case "struct" | "variant":
                yield from self.fields(f"{kind} {head}", path, inner["kind"], can_grow)
            case "enum":
                yield f"enum {head} {self.names(inner['variants'], can_grow or inner['has_stripped_variants'])}"
                yield from self.members(path, inner["variants"])
            case "trait":
                required = [id for id in inner["items"] if not tagged(self.get(id)["inner"])[1].get("has_body")]
                bounds = f": {self.print.bounds(inner['bounds'])}" if inner["bounds"] else ""
                yield f"trait {head}{bounds} {self.names(required, False)}"
                yield from self.members(path, inner["items"])
                yield from sorted(self.implementors(path, inner["implementations"]))
            case _:
                raise ValueError(f"{path} is of an unknown kind, {kind}")
        if kind in ("struct", "enum"):
            yield from self.implementations(path, [self.get(id)["inner"]["impl"] for id in inner["impls"]])

    def members(self, path: str, ids: list[int]) -> Iterator[str]:
        for id in sorted(ids, key=lambda id: str(self.get(id)["name"])):
            yield from self.describe(f"{path}::{self.get(id)['name']}", id)

    def fields(self, head: str, path: str, shape: Json, can_grow: bool) -> Iterator[str]:
        def type_of(id: int) -> str:
            return self.print.type(self.get(id)["inner"]["struct_field"])

        match tagged(shape):
            case "tuple", ids if None not in ids:
                yield f"{head}({', '.join([*map(type_of, ids), *['..'] * can_grow])})"
            case "tuple", _:
                yield f"{head} {{ .. }}"
            case _, None:
                yield head + " { .. }" * can_grow
            case _, named:
                yield f"{head} {self.names(named['fields'], can_grow or named['has_stripped_fields'])}"
                yield from sorted(f"field {path}::{self.get(id)['name']}: {type_of(id)}" for id in named["fields"])

    def implementors(self, path: str, ids: list[int]) -> Iterator[str]:
        """Those that are not ours. Ours list their own traits."""
        for implementation in (self.get(id)["inner"]["impl"] for id in ids):
            named = implementation["for"].get("resolved_path")
            if not named or self.listing.origin(self.crate, named["id"])[0] not in self.listing.crates:
                yield f"impl {self.print.type(implementation['for'])}: {path}"

    def implementations(self, path: str, implementations: list[Json]) -> Iterator[str]:
        traits: set[str] = set()
        associated: list[str] = []
        own: list[int] = []
        for one in implementations:
            trait = one["trait"]
            if not trait:
                own += one["items"]
                continue
            origin = self.listing.origin(self.crate, trait["id"])
            is_private = origin[0] in self.listing.crates and origin not in self.listing.names
            is_ignored = origin[-1] in COMPILER_TRAITS or (one["is_synthetic"] and origin[-1] not in AUTO_TRAITS)
            if one["blanket_impl"] or one["is_negative"] or is_private or is_ignored:
                continue
            name, implementor = self.print.path(trait), self.print.type(one["for"])
            traits.add(name if implementor.split("<")[0] == path else f"{name} for {implementor}")
            types = [id for id in one["items"] if "assoc_type" in self.get(id)["inner"]]
            associated += self.members(f"<{implementor} as {name}>", types)
        if traits:
            yield f"impl {path}: {'; '.join(sorted(traits))}"
        yield from sorted(associated)
        yield from self.members(path, own)
