"""Reads and writes the format of a function table, which package functions describes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

KINDS = ["scalar", "aggregate", "window", "table"]
INTEGERS = "tinyint smallint int bigint hugeint utinyint usmallint uint ubigint uhugeint".split()
PLAIN = ["bool", *INTEGERS, *"decimal real double text bytes date time timetz timestamp timestamptz interval uuid json".split()]


class Overload(NamedTuple):
    name: str
    kind: str
    params: tuple[str, ...]
    result: str


def split(listed: str) -> list[str]:
    """Cuts a list at the commas that are outside brackets."""
    parts, depth = [""], 0
    for letter in listed:
        depth += (letter in "(<") - (letter in ")>" and not parts[-1].endswith("="))
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()]


def our_type(written: str, names: dict[str, str]) -> str:
    """Gives an engine's type in the tables' words. A type that only the engine has is in capitals."""
    written = written.strip()
    if written.lower() in names:
        return names[written.lower()]
    if re.fullmatch("[A-Z]", written):
        return written
    if listed := re.fullmatch(r"(.*)\[\w*]", written):
        return array_of(our_type(listed[1], names))
    nested = re.fullmatch(r"(\w+)[(<](.*)[)>]( with.*)?", written, re.S)
    if not nested:
        return written.lower() if written.lower() in [*PLAIN, "any", "struct", "map"] else re.sub(r"\W+", "_", written).upper()
    head, parts = nested[1].lower(), split(nested[2])
    if head in ("nullable", "lowcardinality", "simpleaggregatefunction"):
        return our_type(parts[-1], names)
    if head == "array":
        return array_of(our_type(parts[0], names))
    if head == "map":
        return f"map<{our_type(parts[0], names)},{our_type(parts[1], names)}>"
    return our_type(head + (nested[3] or ""), names)


def array_of(element: str) -> str:
    return "array" if element in ("any", "?") else element + "[]"


def type_of(param: str) -> str:
    return re.sub(r"^\w+( |=>|=)|\?$|\.\.\.$", "", param)


def joined(overloads: list[Overload]) -> list[Overload]:
    """Makes one overload of two that differ in a single parameter's type, until none do."""
    for position in range(max(len(o.params) for o in overloads)):
        alike: dict[Overload, list[str]] = defaultdict(list)
        for o in overloads:
            own = type_of(o.params[position]) if position < len(o.params) else ""
            is_generic = re.search(r"\b[A-Z]\b", own)
            if not own or is_generic:
                alike[o] = []
                continue
            blank = "\0".join(o.params[position].rsplit(own, 1))
            alike[o._replace(params=(*o.params[:position], blank, *o.params[position + 1 :]))] += own.split("|")
        overloads = [
            o._replace(params=tuple(param.replace("\0", union(types)) for param in o.params)) for o, types in alike.items()
        ]
    return overloads


def union(types: list[str]) -> str:
    if "any" in types:
        return "any"
    return "|".join(sorted(set(types), key=lambda t: (PLAIN.index(t) if t in PLAIN else len(PLAIN), t)))


def with_optional(overloads: list[Overload]) -> list[Overload]:
    """Makes one overload of two when the longer only adds a parameter."""
    kept: list[Overload] = []
    for o in sorted(overloads, key=lambda o: len(o.params)):
        for i, shorter in enumerate(kept):
            required = tuple(param.removesuffix("?") for param in shorter.params)
            is_plain = o.params and not any("=>" in p or p.endswith("...") for p in o.params[:-1])
            if is_plain and shorter.result == o.result and required == o.params[:-1]:
                last = o.params[-1]
                kept[i] = o._replace(params=(*shorter.params, last if last.endswith(("?", "...")) else last + "?"))
                break
        else:
            kept.append(o)
    return kept


def write(overloads: Iterable[Overload]) -> Iterator[str]:
    grouped: dict[tuple[str, str], list[Overload]] = defaultdict(list)
    # Versions of an engine may name a parameter differently. The last has its way.
    named: dict[Overload, Overload] = {}
    for o in overloads:
        named[o._replace(params=tuple(re.sub(r"^\w+ ", "", param) for param in o.params))] = o
    for o in named.values():
        grouped[o.kind, o.name].append(o)
    yield "# Written by analysis/sql/functions/generate from the engine's own catalog. Corrections go in functions.txt."
    for kind in KINDS:
        names_of: dict[str, list[str]] = defaultdict(list)
        for name in sorted(name for own, name in grouped if own == kind):
            lines = [f"({', '.join(o.params)}) {o.result}" for o in with_optional(joined(grouped[kind, name]))]
            names_of["\n  ".join(lines)].append(name)
        yield f"[{kind}]"
        for body, names in names_of.items():
            for start in range(0, len(names), 6):
                yield " ".join(names[start : start + 6]) + body


def read(text: str) -> Iterator[Overload]:
    kind, names = "scalar", []
    for line in text.splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif entry := re.match(r"([^#(|]*)\(([^)]*)\) (\S+)", line):
            names = entry[1].split() or names
            yield from (Overload(name, kind, tuple(split(entry[2])), entry[3]) for name in names)
