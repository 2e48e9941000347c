"""Asks real engines about queries, and keeps their verdicts in verdicts.txt for engines_test.go.

    python record.py ENGINE...

The queries are those of queries.sql, those of the binder's cases, each kind of call in each clause, and random ones.
Only those with no verdict yet are asked. Each engine needs its client: duckdb, chdb, zetasql, pyspark, psycopg2 or trino.
Run postgres and trino through .ci/real. The engines' messages are printed, not kept.
"""

import os
import random
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
REFUSED = "refused"

# An Ask gives the names of a query's columns, or raises the engine's error.
Ask = Callable[[str], list[str]]

# As bindtest.Tables. Each type is spelled for DuckDB, PostgreSQL, Trino, Spark and ClickHouse.
TYPES = {
    "int": ["integer", "integer", "integer", "int", "Int32"],
    "big": ["bigint", "bigint", "bigint", "bigint", "Int64"],
    "text": ["varchar", "varchar", "varchar", "string", "String"],
    "date": ["date", "date", "date", "date", "Date"],
    "money": ["decimal(9,2)"] * 4 + ["Decimal(9,2)"],
    "time": ["timestamp"] * 4 + ["DateTime"],
    "float": ["double", "float8", "double", "double", "Float64"],
    "bool": ["boolean"] * 4 + ["Bool"],
    "tags": ["varchar[]", "varchar[]", "array(varchar)", "array<string>", "Array(String)"],
    "info": ["struct(x integer, y varchar)", "info", "row(x integer, y varchar)", "struct<x:int,y:string>", "Tuple(x Int32, y String)"],
    "items": [
        "struct(k varchar, w double)[]",
        "item[]",
        "array(row(k varchar, w double))",
        "array<struct<k:string,w:double>>",
        "Array(Tuple(k String, w Float64))",
    ],
    "json": ["json", "json", "json", "variant", "JSON"],
}
TABLES = {
    "t": {"a": "int", "b": "text", "c": "date"},
    "u": {"a": "int", "d": "money", "e": "time"},
    "v": {"a": "big", "f": "float", "g": "bool"},
    "n": {"id": "int", "tags": "tags", "info": "info", "items": "items", "doc": "json"},
}

CALLS = ["sum(a)", "count(*)", "row_number() over (order by a)", "sum(a) over ()"]
PLACES = [
    "select @ as x from t",
    "select 1 as x from t where @ > 1",
    "select 1 as x from t join n on @ = id",
    "select 1 as x from t group by @",
    "select @ as x from t group by 1",
    "select @ + 1 as x from t group by x",
    "select @ as x from t where x > 1",
    "select @ as x from t group by a having x > 1",
    "select @ as x, sum(x) as y from t group by a",
    "select @ as x, sum(x) over () as y from t group by a",
    "select a from t group by a having @ > 1",
    "select a from t group by a qualify @ + rank() over (order by a) > 1",
    "select a from t group by a order by @",
    "select 1 as x from t order by @",
    "select b from t order by @",
    "select max(@) as x from t",
    "select max(1 + @) as x from t group by a",
    "select max(@) over () as x from t group by a",
    "select max(a) over (partition by @) as x from t group by a",
    "select rank() over (order by @) as x from t group by a",
    "select count(*) filter (where @ > 1) as x from t",
    "select array_agg(a order by @) as x from t",
    "select 1 as x from t where 1 < (select @ from t)",
]
RANDOM_QUERIES = 300


def random_query(chance: random.Random) -> str:
    """Every expression is a number, so that only names and structure can be wrong."""
    tables, names = chance.choice([
        ("t", ["a", "t.a", "length(b)"]),
        ("t join n on a = id", ["a", "id", "n.id", "length(b)"]),
        ("t join u on t.a = u.a", ["t.a", "u.a", "d", "d", "a"]),
        ("t left join u using (a)", ["a", "a", "d", "t.a"]),
        ("(select a, a + 1 as id from t) as s", ["a", "id", "s.id"]),
    ])
    aliases: list[str] = []

    def expression(depth: int = 0) -> str:
        forms = ["@"] * 6 + ["@ + 1", "abs(@)", "max(@)", "max(@)", "sum(@)", "count(*)", "max(@) over ()", "rank() over (order by @)"]
        if depth > 0 and chance.random() < 0.7:
            forms = ["@"]
        form = chance.choice(forms)
        return form.replace("@", chance.choice(names + aliases) if form == "@" or depth > 1 else expression(depth + 1))

    items, named = [], []
    for alias in chance.sample(["x", "y", "z", "a", "id"], chance.randint(1, 3)):
        items.append(expression())
        named.append(f"{items[-1]} as {alias}")
        aliases.append(alias)

    def key() -> str:
        return chance.choice([str(chance.randint(1, len(items))), chance.choice(items), chance.choice(aliases), expression()])

    query = f"select {chance.choice([''] * 5 + ['distinct '])}{', '.join(named)} from {tables}"
    clauses = [
        (0.2, f"where {expression()} > 0"),
        (0.5, "group by " + ", ".join(dict.fromkeys(key() for _ in items))),
        (0.2, f"having {expression()} > 0"),
        (0.3, f"order by {key()}"),
    ]
    return " ".join([query] + [clause for likelihood, clause in clauses if chance.random() < likelihood])


def queries() -> list[str]:
    found = [line for line in (HERE / "queries.sql").read_text().splitlines() if line and not line.startswith("--")]
    found += [place.replace("@", call) for place in PLACES for call in CALLS]
    chance = random.Random(1)
    found += [random_query(chance) for _ in range(RANDOM_QUERIES)]
    for path in sorted((HERE / "../../../sql/bind/testdata").glob("*.txt")):
        for case in path.read_text().split("\n\n"):
            lines = [line for line in case.splitlines() if not re.match("# |in |= ", line)]
            query = re.sub(r"«\S+ |»", "", " ".join(lines))
            if query and not re.search(r"open\d|listed|__runnel|somewhere|some_aggregate|--|;", query):
                found.append(query)
    return list(dict.fromkeys(found))


def columns(table: str, spelling: int, form: str = "{name} {type}") -> str:
    return ", ".join(form.format(name=name, type=TYPES[kind][spelling]) for name, kind in TABLES[table].items())


def over_cursor(cursor: Any, setup: list[str]) -> Ask:
    def ask(query: str) -> list[str]:
        cursor.execute(query)
        cursor.fetchall()
        return [column[0] for column in cursor.description]

    for statement in setup:
        cursor.execute(statement)
    return ask


def duckdb() -> Ask:
    import duckdb

    return over_cursor(duckdb.connect(), [f"create table {table} ({columns(table, 0)})" for table in TABLES])


def sqlite() -> Ask:
    import sqlite3

    return over_cursor(sqlite3.connect(":memory:").cursor(), [f"create table {t} ({', '.join(TABLES[t])})" for t in TABLES])


def postgres() -> Ask:
    import psycopg2

    connection = psycopg2.connect(host="127.0.0.1", port=os.environ["RUNNEL_TEST_POSTGRES"], user="postgres")
    connection.autocommit = True
    setup = ["create type info as (x integer, y varchar)", "create type item as (k varchar, w float8)"]
    return over_cursor(connection.cursor(), setup + [f"create table {table} ({columns(table, 1)})" for table in TABLES])


def trino() -> Ask:
    import trino

    port = int(os.environ["RUNNEL_TEST_TRINO"])
    cursor = trino.dbapi.connect(host="127.0.0.1", port=port, user="test", catalog="lake", schema="s").cursor()
    # An empty table would let the planner drop a fault before it is found.
    views = [f"create view {t} as select {columns(t, 2, 'cast(null as {type}) as {name}')}" for t in TABLES]
    return over_cursor(cursor, ["create schema s", *views])


def databricks() -> Ask:
    from pyspark.sql import SparkSession

    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    spark = builder.config("spark.driver.bindAddress", "127.0.0.1").config("spark.driver.host", "127.0.0.1").getOrCreate()
    for table in TABLES:
        spark.createDataFrame([], columns(table, 3)).createTempView(table)
    return lambda query: spark.sql(query).columns


def clickhouse() -> Ask:
    import json

    from chdb import session

    connection = session.Session()
    for table in TABLES:
        connection.query(f"create table {table} ({columns(table, 4)}) engine = Memory")
    return lambda query: [column["name"] for column in json.loads(str(connection.query(query, "JSON")))["meta"]]


def bigquery() -> Ask:
    from zetasql import api, types
    from zetasql.core.local_service import ZetaSqlLocalService

    kind = types.TypeKind

    def plain(of: int) -> types.Type:
        return types.Type(type_kind=of)

    def array(element: types.Type) -> types.Type:
        return types.Type(type_kind=kind.TYPE_ARRAY, array_type=types.ArrayType(element_type=element))

    def struct(**fields: types.Type) -> types.Type:
        listed = [types.StructField(field_name=name, field_type=of) for name, of in fields.items()]
        return types.Type(type_kind=kind.TYPE_STRUCT, struct_type=types.StructType(field=listed))

    text, integer, double = plain(kind.TYPE_STRING), plain(kind.TYPE_INT64), plain(kind.TYPE_DOUBLE)
    spelled = {
        "int": integer, "big": integer, "text": text, "float": double, "date": plain(kind.TYPE_DATE),
        "money": plain(kind.TYPE_NUMERIC), "time": plain(kind.TYPE_TIMESTAMP), "bool": plain(kind.TYPE_BOOL),
        "json": plain(kind.TYPE_JSON), "tags": array(text), "info": struct(x=integer, y=text),
        "items": array(struct(k=text, w=double)),
    }
    language = types.LanguageOptions.maximum_features()
    language.product_mode, language.reserved_keywords = types.ProductMode.PRODUCT_EXTERNAL, ["QUALIFY"]
    catalog = api.CatalogBuilder("tests").with_builtin_functions(types.ZetaSQLBuiltinFunctionOptions(language_options=language))
    for name, listed in TABLES.items():
        table = api.TableBuilder(name)
        for column, of in listed.items():
            table.add_column(column, spelled[of])
        catalog.add_table(table.build())
    service = ZetaSqlLocalService.get_instance()
    registered = service.register_catalog(simple_catalog=catalog.build()).registered_id
    options = types.AnalyzerOptions(language_options=language)

    def ask(query: str) -> list[str]:
        answer = service.analyze(sql_statement=query, options=options, registered_catalog_id=registered)
        return [column.name for column in answer.resolved_statement.output_column_list]

    return ask


# duckdb2 is for a Python that has DuckDB 2.
ENGINES = {e.__name__: e for e in [duckdb, sqlite, postgres, trino, databricks, clickhouse, bigquery]} | {"duckdb2": duckdb}


def read(path: Path) -> dict[str, dict[str, str]]:
    """A paragraph is a query, and then lines of "ENGINE...: refused" or "ENGINE...: COLUMN | COLUMN"."""
    verdicts: dict[str, dict[str, str]] = {}
    for paragraph in path.read_text().split("\n\n"):
        query, *lines = paragraph.splitlines() or [""]
        answers = [line.split(": ", 1) for line in lines]
        verdicts[query] = {engine: answer for engines, answer in answers for engine in engines.split()}
    return verdicts


def paragraph_of(query: str, answers: dict[str, str]) -> str:
    groups: dict[str, list[str]] = {}
    for engine, answer in sorted(answers.items()):
        groups.setdefault(answer, []).append(engine)
    return "".join([query + "\n"] + [f"{' '.join(engines)}: {answer}\n" for answer, engines in groups.items()])


def main() -> None:
    path = HERE / "verdicts.txt"
    known = read(path)
    verdicts = {query: known.get(query, {}) for query in queries()}
    for engine in sys.argv[1:]:
        ask = ENGINES[engine]()
        for query, answers in verdicts.items():
            if engine in answers:
                continue
            try:
                answers[engine] = " | ".join(ask(query))
            except Exception as error:
                answers[engine] = REFUSED
                print(engine, query, " ".join(str(error).split())[:160], sep="\t")
    path.write_text("\n".join(paragraph_of(query, answers) for query, answers in verdicts.items()))


if __name__ == "__main__":
    main()
