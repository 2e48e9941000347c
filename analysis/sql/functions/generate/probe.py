"""Finds the overloads of a function whose catalog gives no types, by asking the engine about calls of it."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from engine import WRONG_COUNT, WRONG_TYPE, Engine, call
from table import Overload, union

# A function that takes MOST arguments, or one more, is taken to accept any number.
MOST = 8
Types = tuple[str, ...]


class Prober:
    def __init__(self, engine: Engine, name: str, kind: str) -> None:
        self.engine, self.name, self.kind = engine, name, kind
        # The results of each list of types that was not refused. They are none if the engine had another complaint.
        self.allowed: dict[Types, set[str]] = {}
        self.asked: dict[Types, bool] = {}

    def counts(self, types: Types) -> bool:
        """Asks about each way to write some types, and reports whether their number may be right."""
        if types not in self.asked:
            spellings = [self.engine.samples[t] for t in types]
            ways = [[s[min(n, len(s) - 1)] for s in spellings] for n in range(max(map(len, spellings), default=1))]
            ways += [way[:1] + ways[1][1:] for way in ways[:1] + ways[2:]] if len(ways) > 1 else []
            answers = [self.engine.ask(call(self.name, self.kind, way)) for way in dict.fromkeys(map(tuple, ways))]
            self.asked[types] = any(answer != WRONG_COUNT for answer in answers)
            if any(answer not in (WRONG_COUNT, WRONG_TYPE) for answer in answers):
                self.allowed[types] = {self.engine.our_type(answer) for answer in answers if not answer.startswith("!")}
        return self.asked[types]

    def seeds(self, count: int) -> Iterator[Types]:
        core, (small, text) = self.engine.core, self.engine.core[:2]
        if count == 2:
            yield from itertools.product(core, core)
        for t in core:
            for start in ([t], [t, t], [text, t], [small, t], [t, text], [t, small], [text, small, t], [text, t, t]):
                for rest in (t, small, text):
                    yield tuple((start + [rest] * count)[:count])

    def beside_nulls(self, count: int) -> list[Overload]:
        """Tries each parameter alone, which takes far fewer questions. It gives nothing if NULLs are refused."""
        def answer(position: int, way: str) -> str:
            return self.engine.ask(call(self.name, self.kind, [way if i == position else "null" for i in range(count)]))

        if answer(-1, "") == WRONG_TYPE:
            return []
        taken = [[t for t, ways in self.engine.samples.items() if answer(i, ways[0]) != WRONG_TYPE] for i in range(count)]
        if not all(taken):
            return []
        base = tuple(next((t for t in self.engine.core if t in types), types[0]) for types in taken)
        for position, types in enumerate(taken):
            for t in types:
                varied = (*base[:position], t, *base[position + 1 :])
                self.counts(varied)
                self.allowed.setdefault(varied, set())
        return self.summary(count)

    def overloads(self, count: int) -> list[Overload]:
        small, text = self.engine.core[:2]
        glance = [(small,) * count, (text,) * count, (("timestamp",) + (text,) * count)[:count]]
        if self.engine.null_fits_all and self.engine.ask(call(self.name, self.kind, ["null"] * count)) == WRONG_COUNT:
            return []
        if not any(self.counts(types) for types in glance):
            return []
        if count > 4:
            return [Overload(self.name, self.kind, ("any",) * count, self.steady_result())]
        if found := self.engine.null_fits_all and count > 1 and self.beside_nulls(count):
            return found
        for types in self.seeds(count):
            self.counts(types)
        for base in self.bases(count):
            for position, t in itertools.product(range(count), self.engine.samples):
                self.counts((*base[:position], t, *base[position + 1 :]))
        return self.summary(count)

    def bases(self, count: int) -> list[Types]:
        """Picks a few accepted calls that differ in their first type."""
        accepted = [types for types, results in self.allowed.items() if len(types) == count and results]
        return list({types[:1]: types for types in reversed(accepted)}.values())[-3:]

    def steady_result(self) -> str:
        results = set().union(*self.allowed.values())
        result = results.pop() if len(results) == 1 else "?"
        return "?" if result.startswith("int") and result != "interval" else result

    def summary(self, count: int) -> list[Overload]:
        allowed = {types: results for types, results in self.allowed.items() if len(types) == count}
        if not any(allowed.values()):
            return [Overload(self.name, self.kind, ("any",) * count, "?")]
        params = [self.param({types[i] for types in allowed}) for i in range(count)]
        # What goes into a collection must suit its elements, of which the samples have only a few types.
        if any({"array", "map"} & set(p.split("|")) for p in params):
            params = ["any" if {"integer", "text"} <= set(p.split("|")) and "array" not in p else p for p in params]
        for position in range(count):
            if result := generic_result(allowed, position):
                return [Overload(self.name, self.kind, tuple(params), result)]
        results = set().union(*allowed.values())
        if len(results) == 1:
            result = results.pop()
            return [Overload(self.name, self.kind, tuple(params), "?" if may_be_chance(allowed, result) else result)]
        by_first: dict[str, set[str]] = defaultdict(set)
        for types, results in allowed.items():
            by_first["".join(map(general, types[:1]))] |= results
        # Where the first type does not always decide, it may only seem to for the types that were tried less.
        first_decides = count == 1 or all(one_of(results) != "?" for results in by_first.values())
        if not first_decides or len({one_of(results) for results in by_first.values()}) == 1:
            return [Overload(self.name, self.kind, tuple(params), one_of(set().union(*by_first.values())))]
        return [Overload(self.name, self.kind, (first, *params[1:]), one_of(results)) for first, results in by_first.items()]

    def param(self, types: set[str]) -> str:
        allowed = {general(t) for t in types}
        # A width that was not tried beside the right neighbours is no reason to refuse it.
        if allowed & set(self.engine.integers):
            allowed = allowed - set(self.engine.integers) | {"integer"}
        everything = {general(t) for t in self.engine.samples} - set(self.engine.integers) | {"integer"}
        return "any" if allowed == everything else union(list(allowed))


def general(t: str) -> str:
    return "array" if t.endswith("[]") else t.partition("<")[0]


def one_of(results: set[str]) -> str:
    for forms in (results, {general(result) for result in results}):
        if len(forms) == 1:
            return next(iter(forms))
    return "?"


def may_be_chance(allowed: dict[Types, set[str]], result: str) -> bool:
    """Reports whether a result may be just the type of the one sample that gave any, or of the sample struct's fields."""
    typed = {types[0] for types, results in allowed.items() if types and results}
    is_sole_success = typed == {result} != {types[0] for types in allowed}
    return result in ("int", "int[]") and (is_sole_success or any("struct" in types for types in allowed) and "text" not in typed)


def generic_result(allowed: dict[Types, set[str]], position: int) -> str:
    """Finds a result that follows one argument's type: that type, an array of it, or its element."""
    pairs = {(types[position], result) for types, results in allowed.items() for result in results}
    if len({given for given, _ in pairs}) < 2:
        return ""
    if all(given == result for given, result in pairs):
        return f"@{position + 1}"
    if all(given + "[]" == result for given, result in pairs):
        return f"@{position + 1}[]"
    if all(given == result + "[]" for given, result in pairs):
        return f"@{position + 1}.element"
    return ""


def probe(engine: Engine, name: str, kind: str, counts: Sequence[int] = range(MOST + 2)) -> list[Overload]:
    prober = Prober(engine, name, kind)
    found = [o for count in counts for o in prober.overloads(count)]
    endless = [o._replace(params=("any",) * 5 + ("any...",)) for o in found if len(o.params) >= MOST]
    return [o for o in found if len(o.params) < 5 or not endless] + endless[:1]
