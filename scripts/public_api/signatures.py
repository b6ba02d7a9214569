"""Writes the types and signatures of rustdoc's JSON as Rust."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

Json = Any


def tagged(value: Json) -> tuple[str, Json]:
    """The name and the payload of one of the format's enums."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def angled(parts: Iterable[str]) -> str:
    text = ", ".join(parts)
    return f"<{text}>" if text else ""


class Printer:
    """For one crate. `name_of` gives the name to print for an item's id."""

    def __init__(self, name_of: Callable[[int], str]) -> None:
        self.name_of = name_of

    def type(self, value: Json) -> str:
        match tagged(value):
            case "resolved_path", path:
                return self.path(path)
            case "generic" | "primitive", name:
                return str(name)
            case "tuple", parts:
                return f"({', '.join(map(self.type, parts))}{',' if len(parts) == 1 else ''})"
            case "slice", part:
                return f"[{self.type(part)}]"
            case "array", array:
                return f"[{self.type(array['type'])}; {array['len']}]"
            case "borrowed_ref", to:
                lifetime = f"{to['lifetime']} " if to["lifetime"] else ""
                return f"&{lifetime}{'mut ' * to['is_mutable']}{self.type(to['type'])}"
            case "raw_pointer", to:
                return f"*{'mut' if to['is_mutable'] else 'const'} {self.type(to['type'])}"
            case "impl_trait", bounds:
                return f"impl {self.bounds(bounds)}"
            case "dyn_trait", dyn:
                traits = [self.path(bound["trait"]) for bound in dyn["traits"]]
                return "dyn " + " + ".join(filter(None, [*traits, dyn["lifetime"]]))
            case "function_pointer", pointer:
                return f"fn{self.signature(pointer['sig'])}"
            case "qualified_path", path:
                return f"{self.type(path['self_type'])}::{path['name']}"
        raise ValueError(f"unknown kind of type: {value}")

    def path(self, path: Json) -> str:
        return self.name_of(path["id"]) + self.arguments(path["args"])

    def arguments(self, arguments: Json) -> str:
        match tagged(arguments) if arguments else None:
            case "angle_bracketed", given:
                return angled([*map(self.term, given["args"]), *map(self.constraint, given["constraints"])])
            case "parenthesized", given:
                return f"({', '.join(map(self.type, given['inputs']))}){self.returned(given['output'])}"
        return ""

    def term(self, term: Json) -> str:
        kind, value = tagged(term)
        return self.type(value) if kind == "type" else str(value if kind == "lifetime" else value["expr"])

    def constraint(self, constraint: Json) -> str:
        kind, value = tagged(constraint["binding"])
        return str(constraint["name"]) + (f" = {self.term(value)}" if kind == "equality" else f": {self.bounds(value)}")

    def bounds(self, bounds: Json) -> str:
        return " + ".join(map(self.bound, bounds))

    def bound(self, bound: Json) -> str:
        match tagged(bound):
            case "trait_bound", value:
                return ("?" if value["modifier"] == "maybe" else "") + self.path(value["trait"])
            case "use", captured:
                return f"use<{', '.join(tagged(one)[1] for one in captured)}>"
        return str(bound["outlives"])

    def returned(self, output: Json) -> str:
        return f" -> {self.type(output)}" if output else ""

    def signature(self, signature: Json) -> str:
        """Callers never name a parameter, so only `self` keeps its name."""
        inputs = [
            self.type(type).replace("Self", "self") if name == "self" else self.type(type)
            for name, type in signature["inputs"]
        ]
        return f"({', '.join(inputs)}){self.returned(signature['output'])}"

    def parameters(self, generics: Json) -> str:
        return angled(filter(None, map(self.parameter, generics["params"])))

    def parameter(self, parameter: Json) -> str:
        name: str = parameter["name"]
        match tagged(parameter["kind"]):
            case "const", constant:
                return f"const {name}: {self.type(constant['type'])}"
            case "type", type if type["is_synthetic"]:
                return ""
            case "type", type:
                bounds = f": {self.bounds(type['bounds'])}" if type["bounds"] else ""
                return name + bounds + (f" = {self.type(type['default'])}" if type["default"] else "")
        return name

    def where(self, generics: Json) -> str:
        bounded = filter(None, (one.get("bound_predicate") for one in generics["where_predicates"]))
        text = ", ".join(f"{self.type(one['type'])}: {self.bounds(one['bounds'])}" for one in bounded)
        return f" where {text}" if text else ""

    def function(self, name: str, function: Json) -> str:
        qualifiers = "".join(f"{word} " for word in ("const", "async", "unsafe") if function["header"][f"is_{word}"])
        generics = function["generics"]
        return (
            f"{qualifiers}fn {name}{self.parameters(generics)}{self.signature(function['sig'])}{self.where(generics)}"
        )
