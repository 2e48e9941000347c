"""Records what the engines make of random queries, and of each type's name and date part: judge.py [--seed N] DIALECT...

The queries of everyday.sql are asked too. The verdicts go to analysis/lint/testdata/verdicts, where TestVerdicts reads them.
Each section has a heading in brackets, and then lines of a verdict, a tab and a query.
A verdict is `refused`, `either` where the modes disagree or a value is to blame, or the result's types with | between them.
"""

import argparse
import gzip
import re
from pathlib import Path

from derive_rules import TYPE_FAILURE
from engines import ROOT, Answer, ask
from random_queries import Generator, columns_of
from samples import DIALECTS, Dialect

PART_FORMS = {
    "duckdb": ["date_part('{}', c_timestamptz)", "date_trunc('{}', c_timestamp)", "interval '2 {}'"],
    "postgres": ["date_part('{}', c_timestamptz)", "date_trunc('{}', c_timestamp)", "interval '2 {}'"],
    "trino": ["extract({} from c_timestamptz)"],
    "databricks": ["date_part('{}', c_timestamptz)", "timestampadd({}, 1, c_timestamptz)", "interval '2 {}'"],
    "clickhouse": ["date_trunc('{}', toDateTime64(c_timestamp, 9))", "dateDiff('{}', c_timestamp, c_timestamp)"],
    "bigquery": ["extract({} from c_timestamptz)", "timestamp_trunc(c_timestamptz, {})"],
}
CAST_STRING = re.compile(r"cast\('")
# ZetaSQL has these types, and BigQuery does not.
NOT_IN_BIGQUERY = {"float32", "uuid", "double"}
BAD_STRING = re.compile(r"abc|2020-13-45")


def words_of_all_dialects(pattern: str) -> list[str]:
    """Words that some dialect's types.go lists, so that each engine is asked about those of the others too."""
    sources = "".join(path.read_text() for path in sorted((ROOT / "analysis/sql/dialect").glob("*/types.go")))
    return sorted({word for listed in re.findall(pattern, sources, re.DOTALL) for word in re.split(r",\s*" if "," in listed else r"\s+", listed)})


def vocabulary(name: str) -> list[str]:
    type_names = words_of_all_dialects(r"types\.(?:Of|DecimalOf|Named)\([^)]*\):\s+[\"`]([a-z][^\"`]*,[^\"`]*)[\"`]")
    parts = words_of_all_dialects(r"const (?:dateParts|units) = [\"`]([^\"`]*)[\"`]")
    items = [f"cast(c_text as {type_name})" for type_name in type_names
             if " " not in type_name and not (name == "bigquery" and type_name in NOT_IN_BIGQUERY)]
    items += [form.format(part) for form in PART_FORMS[name] for part in parts]
    return [f"select {item} as r from t" for item in items]


def everyday(dialect: Dialect) -> list[str]:
    """The lines of everyday.sql that name no column of a type which the engine lacks."""
    lines = [line for line in Path(__file__).with_name("everyday.sql").read_text().splitlines() if line and not line.startswith("--")]
    return [line if line.startswith("select") else f"select {line} as r from t"
            for line in lines if set(re.findall(r"\bc_\w+", line)) <= set(columns_of(dialect))]


def with_table(dialect: Dialect, query: str) -> str:
    used = [f"{dialect.column.format(s.sql)} as {column}" for column, s in columns_of(dialect).items() if re.search(rf"\b{column}\b", query)]
    return f"with t as (select {', '.join([dialect.column.format('1') + ' as c', *used])}) {query}"


def verdict(query: str, answers: list[Answer], can_run: bool) -> str:
    def refuses(a: Answer) -> bool:
        return not a.type or bool(TYPE_FAILURE.search(a.error) or BAD_STRING.search(a.error))

    if all(map(refuses, answers)):
        return "refused"
    if all(a.error for a in answers) or not can_run and CAST_STRING.search(query):
        return "either"
    return "|".join(sorted({" ".join(a.type.split()) for a in answers if a.type}))


def record(name: str, seed: int, count: int) -> None:
    dialect = DIALECTS[name]
    generator = Generator(name, dialect, seed)
    sections = {
        "columns": [f"select {column} as r from t" for column in columns_of(dialect)],
        "random": list(dict.fromkeys(generator.query() for _ in range(count))),
        "words": vocabulary(name),
        "everyday": everyday(dialect),
    }
    asked = {query: with_table(dialect, query) for queries in sections.values() for query in queries}
    modes = [ask(mode, asked.values()) for mode in dialect.modes]
    lines = []
    for section, queries in sections.items():
        lines += [""] * bool(lines) + [f"[{section}]"]
        for query in queries:
            given = [answers[asked[query]] for answers in modes]
            lines.append(verdict(query, given, can_run="zetasql" not in dialect.modes) + "\t" + query)
    path = ROOT / "analysis/lint/testdata/verdicts" / f"{name}.tsv.gz"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress("\n".join(lines).encode() + b"\n", mtime=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("dialects", nargs="+", choices=DIALECTS)
    options = parser.parse_args()
    for dialect_name in options.dialects:
        record(dialect_name, options.seed, options.count)
