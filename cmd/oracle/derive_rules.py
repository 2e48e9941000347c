"""Writes a dialect's rules.txt by trying each operation on each pair of types: derive_rules.py DIALECT...

A pair is refused only if every sample of the two classes is refused in every mode and in every way of writing the
operation. analysis/sql/types/rules.go describes the format.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from engines import ROOT, Answer, ask
from samples import DIALECTS, Dialect, Sample, base_name

STRING = "'text'"
NULL = Sample("null", "", "null", "1")
ABSENT = Sample("", "", "null", "1")

# Each heading of the rules has the queries that stand for it. {a} and {b} are the operands, and {t} their table.
UNARY = {
    "condition": ["select 1 as r from {t} where {a}"],
    "when": ["select case when {a} then 1 end as r from {t}"],
    "not": ["select not {a} as r from {t}"],
    "logic": ["select {a} and {a} as r from {t}"],
    "negate": ["select - {a} as r from {t}"],
}
BINARY = {
    "= <>": ["select {a} = {b} as r from {t}"],
    "< <= > >=": ["select {a} < {b} as r from {t}"],
    "in": ["select {a} in ({b}, {b}) as r from {t}"],
    "in_query": ["select {a} in (select {b} from {t}) as r from {t}"],
    "between": ["select {a} between {b} and {b} as r from {t}"],
    "choice": ["select case when c = 1 then {a} else {b} end as r from {t}"],
    "union": ["select {a} as r from {t} union all select {b} from {t}"],
    "cast": ["select cast({a} as {type}) as r from {t}"],
    "index": ["select {a}[{b}] as r from {t}"],
}
STANDARD_OPERATORS = ["+", "-", "*", "/", "%", "||", "like"]
# TYPE_FAILURE tells the errors of a running query that any value of the types would cause.
TYPE_FAILURE = re.compile(r"Unimplemented type for cast|ILLEGAL_TYPE_OF_ARGUMENT|NO_COMMON_TYPE|NOT_IMPLEMENTED|ILLEGAL_COLUMN")
# VALUE_REFUSAL tells the refusals that another value of the types might escape.
VALUE_REFUSAL = re.compile(r"invalid input syntax|malformed|Could not (cast literal|convert)|Conversion Error|CANNOT_(PARSE|READ)"
                           r"|Cannot (parse|convert string)|Could not find key|out of range|ATTEMPT_TO_READ|TOO_LARGE_STRING")


@dataclass(frozen=True)
class Probe:
    heading: str
    left: str
    right: str
    sql: str


def literal_for(beside: Sample) -> Sample:
    return Sample(STRING, "", f"'{beside.text}'", beside.text)


def query(dialect: Dialect, form: str, x: Sample, y: Sample) -> str:
    columns, operands = [dialect.column.format("1") + " as c"], {}
    for name, operand in (("a", x), ("b", y)):
        is_column = operand.kind not in (STRING, NULL.kind, ABSENT.kind)
        operands[name] = name if is_column else operand.sql
        if is_column and f"{{{name}}}" in form:
            columns.append(f"{dialect.column.format(operand.sql)} as {name}")
    return form.format(t=f"(select {', '.join(columns)}) t", type=y.type, **operands)


def pairs(dialect: Dialect) -> Iterator[tuple[Sample, Sample]]:
    for x in [*dialect.samples, NULL]:
        for y in [*dialect.samples, NULL]:
            yield x, y
        for text in (x, dialect.samples[1]):
            yield x, literal_for(text)
            yield literal_for(text), x
    yield literal_for(NULL), literal_for(NULL)


def probes(dialect: Dialect) -> Iterator[Probe]:
    for heading, forms in UNARY.items():
        for x in [*dialect.samples, NULL, literal_for(dialect.samples[0]), literal_for(NULL)]:
            yield from (Probe(heading, x.kind, "", query(dialect, form, x, ABSENT)) for form in forms)
    infix = {name: [f"select ({{a}} {name} {{b}}) as r from {{t}}"] for name in STANDARD_OPERATORS + dialect.operators}
    for x, y in pairs(dialect):
        for heading, forms in (BINARY | infix).items():
            if not is_skipped(heading, x, y):
                yield from (Probe(heading, x.kind, y.kind, query(dialect, form, x, y)) for form in forms)
        taker = dialect.takers.get(y.kind) or dialect.takers.get("*")
        if taker and y.type and x is not NULL:
            yield Probe("argument", x.kind, y.kind, query(dialect, f"select {taker} as r from {{t}}", x, y))


def is_skipped(heading: str, x: Sample, y: Sample) -> bool:
    if heading == "cast":
        return not y.type
    if heading == "in_query":
        return y.kind in (STRING, NULL.kind)
    if heading == "index":
        # What a map or a struct takes depends on its keys. A literal has no index without brackets.
        return x.kind in ("map", "struct", NULL.kind, STRING) or x.kind != "array" and y.kind not in ("integer", "bigint", "text", STRING)
    return False


def outcome(heading: str, left: str, answers: list[Answer], classes: dict[str, str]) -> str:
    """Sums up the answers for one pair of classes."""
    refused = [a for a in answers if not a.type and not VALUE_REFUSAL.search(a.error) or a.error.endswith(": refused")]
    failed = [a for a in answers if a.type and TYPE_FAILURE.search(a.error)]
    if len(refused) + len(failed) == len(answers):
        return "fails" if failed else "refused"
    results = {classes.get(base_name(a.type), "accepted") for a in answers if a.type and a not in failed}
    has_type = len(results) == 1 and (heading, left) != ("index", "array") and heading not in ("argument", "cast", "condition", "when")
    result = results.pop() if has_type else "accepted"
    if refused or failed or not any(a.type for a in answers):
        return "unsure" if result == "accepted" else result + "?"
    return result


def derive(dialect: Dialect) -> dict[str, dict[tuple[str, str], str]]:
    wanted = list(dict.fromkeys(probes(dialect)))
    own = {s: query(dialect, "select {a} as r from {t}", s, ABSENT) for s in dialect.samples}
    modes = [ask(mode, [*own.values(), *(probe.sql for probe in wanted)]) for mode in dialect.modes]
    for s, sql in own.items():
        assert all(answers[sql].type for answers in modes), f"{s}: {[answers[sql] for answers in modes]}"
    classes = {base_name(modes[0][sql].type): s.kind for s, sql in own.items()} | dialect.aliases
    grouped: dict[tuple[str, str, str], list[Answer]] = defaultdict(list)
    for probe in wanted:
        grouped[probe.heading, probe.left, probe.right] += [answers[probe.sql] for answers in modes]
    grids: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for (heading, left, right), answers in grouped.items():
        grids[heading][left, right] = outcome(heading, left, answers, classes)
    return grids


def arguments_from_choice(choice: dict[tuple[str, str], str]) -> dict[tuple[str, str], str]:
    return {(left, right): "accepted" if result.rstrip("?") == right else "refused"
            for (left, right), result in choice.items() if right not in (STRING, NULL.kind) and left != NULL.kind}


GROUPS = {
    "numbers": "tinyint smallint integer bigint hugeint utinyint usmallint uinteger ubigint uhugeint decimal real double",
    "integers": "tinyint smallint integer bigint hugeint utinyint usmallint uinteger ubigint uhugeint",
    "signed": "tinyint smallint integer bigint hugeint", "unsigned": "utinyint usmallint uinteger ubigint uhugeint",
    "floats": "real double", "times": "time timetz", "timestamps": "timestamp timestamptz", "nested": "array map struct",
}


def listed(kinds: list[str], everything: list[str]) -> str:
    if set(everything) <= set(kinds):
        return " ".join(["all", *(kind for kind in kinds if kind not in everything)])
    for group, members in GROUPS.items():
        if set(members.split()) <= set(kinds):
            kinds = list(dict.fromkeys(group if kind in members.split() else kind for kind in kinds))
    return " ".join(kinds)


def lines(grid: dict[tuple[str, str], str], everything: list[str]) -> Iterator[str]:
    """Starts by refusing all, if every pair was tried, and gives a line to the classes that share an outcome."""
    lefts, rights = (list(dict.fromkeys(pair[side] for pair in grid)) for side in (0, 1))
    is_full = len(grid) == len(lefts) * len(rights)
    rows: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (left, right), result in grid.items():
        named = "right" if result == right and result != left else "left" if result == left else result
        rows[left, named].append(right)
    merged: dict[tuple[str, str], list[str]] = defaultdict(list)
    if is_full:
        merged[listed(rights, everything), "refused"] = lefts
    for (left, result), partners in rows.items():
        if result != ("refused" if is_full else "unsure"):
            merged[listed(partners, everything), result].append(left)
    for (right, result), kinds in merged.items():
        yield f"{listed(kinds, everything)}{', ' if right else ''}{right} -> {result}"


def write(name: str) -> None:
    dialect = DIALECTS[name]
    grids = derive(dialect)
    if not dialect.takers and dialect.column == "{}":
        grids["argument"] = arguments_from_choice(grids["choice"])
    everything = list(dict.fromkeys(s.kind for s in dialect.samples))
    sections: dict[str, list[str]] = defaultdict(list)
    for heading, grid in grids.items():
        sections["\n".join(lines(grid, everything))].append(heading.replace(" time zone", "_time_zone"))
    parts = [f"# Written by cmd/oracle/derive_rules.py from the answers of: {', '.join(dialect.modes)}. Do not edit."]
    parts += [f"all = {' '.join(everything)}"]
    parts += [f"[{' '.join(headings)}]\n{body}" for body, headings in sections.items()]
    (ROOT / "analysis/sql/dialect" / name / "rules.txt").write_text("\n\n".join(parts) + "\n")


if __name__ == "__main__":
    for dialect_name in sys.argv[1:]:
        write(dialect_name)
