"""Asks real engines for the type of a query's one column, which is named r, and keeps their answers.

A mode is one version or setting of an engine. Each runs in a process of its own, since two versions of DuckDB can't
share an interpreter. docs/types.md says what to install.
"""

import json
import os
import re
import subprocess
import sys
import urllib.request
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("ORACLE_CACHE", ROOT / ".tools" / "oracle"))


@dataclass(frozen=True)
class Answer:
    """With no type, the engine refused the query. With a type and an error, the query failed while it ran."""

    type: str = ""
    error: str = ""


@dataclass(frozen=True)
class Engine:
    """describe gives the type or raises. run, where it is cheap, raises if the query fails."""

    describe: Callable[[str], str]
    run: Callable[[str], object] = lambda _: None
    threads: int = 1


def open_duckdb() -> Engine:
    import duckdb

    db = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False, "enable_external_access": False})
    return Engine(lambda sql: str(db.sql(sql).types[0]), lambda sql: db.sql(f"select r::varchar from ({sql})").fetchall())


def open_postgres() -> Engine:
    import psycopg2

    connection = psycopg2.connect(host="127.0.0.1", port=os.environ["RUNNEL_TEST_POSTGRES"], user="postgres")
    connection.autocommit = True
    cursor = connection.cursor()

    def describe(sql: str) -> str:
        # A view is bound and not planned, so no constant is folded.
        cursor.execute(f"""drop view if exists probe; create temporary view probe as {sql};
            select format_type(atttypid, atttypmod) from pg_attribute where attrelid = 'probe'::regclass and attname = 'r'""")
        return str(cursor.fetchone()[0])

    return Engine(describe, lambda sql: cursor.execute(f"select r::text from ({sql}) q"))


def open_trino() -> Engine:
    address = f"http://127.0.0.1:{os.environ['RUNNEL_TEST_TRINO']}/v1/statement"

    def run(sql: str) -> None:
        request = urllib.request.Request(address, sql.encode(), {"X-Trino-User": "test"})
        while True:
            with urllib.request.urlopen(request) as response:
                page = json.load(response)
            if "error" in page:
                raise ValueError(page["error"]["message"])
            if "nextUri" not in page:
                return
            request = urllib.request.Request(page["nextUri"], headers={"X-Trino-User": "test"})

    def describe(sql: str) -> str:
        # pi takes no argument, and the refusal names the type. That is far quicker than planning the query.
        try:
            run(f"select pi(r) from ({sql})")
        except ValueError as refusal:
            named = re.search(r"Unexpected parameters \((.*)\) for function pi\.", str(refusal))
            if named is None:
                raise
            return named[1]
        raise AssertionError("pi took an argument")

    # Running is slow, and tells more than the analysis only where a string is read.
    return Engine(describe, lambda sql: run(sql) if "'" in sql.partition(") select ")[2] else None, threads=3)


def open_spark(ansi: bool) -> Engine:
    from py4j import java_gateway, protocol
    from pyspark.sql import SparkSession

    settings = {"spark.driver.bindAddress": "127.0.0.1", "spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false",
                "spark.sql.ansi.enabled": str(ansi).lower(), "spark.sql.warehouse.dir": str(CACHE / "warehouse"),
                "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
    spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    # PySpark's own handler makes dozens of calls to Java for each refusal.
    java_gateway.get_return_value = protocol.get_return_value
    session = spark._jsparkSession

    def describe(sql: str) -> str:
        try:
            return str(session.sql(sql).schema().toDDL()).removeprefix("r ").removesuffix(" NOT NULL")
        except protocol.Py4JJavaError as refusal:
            raise ValueError(refusal.java_exception.getMessage()) from None

    return Engine(describe)


def open_clickhouse() -> Engine:
    from chdb import session

    db = session.Session()
    return Engine(lambda sql: str(db.query(f"describe ({sql})", "TSVRaw")).split("\t")[1], lambda sql: db.query(sql, "Null"))


def open_zetasql() -> Engine:
    from zetasql import types
    from zetasql.api import CatalogBuilder
    from zetasql.core.local_service import ZetaSqlLocalService

    language = types.LanguageOptions.maximum_features()
    language.product_mode = types.ProductMode.PRODUCT_EXTERNAL
    catalog = CatalogBuilder("c").with_builtin_functions(types.ZetaSQLBuiltinFunctionOptions(language_options=language)).build()
    service = ZetaSqlLocalService.get_instance()
    registered = service.register_catalog(simple_catalog=catalog).registered_id
    options = types.AnalyzerOptions(language_options=language)

    def spell(of: types.Type) -> str:
        name = types.TypeKind(of.type_kind).name.removeprefix("TYPE_")
        if name == "ARRAY":
            return f"ARRAY<{spell(of.array_type.element_type)}>"
        if name == "STRUCT":
            return "STRUCT<" + ", ".join(f"{f.field_name or ''} {spell(f.field_type)}".strip() for f in of.struct_type.field) + ">"
        return {"DOUBLE": "FLOAT64"}.get(name, name)

    def describe(sql: str) -> str:
        response = service.analyze(sql_statement=sql, options=options, registered_catalog_id=registered)
        return spell(response.resolved_statement.output_column_list[0].column.type)

    return Engine(describe)


MODES: dict[str, Callable[[], Engine]] = {
    "duckdb1": open_duckdb, "duckdb2": open_duckdb, "postgres": open_postgres, "trino": open_trino,
    "spark_ansi": lambda: open_spark(True), "spark_legacy": lambda: open_spark(False),
    "clickhouse": open_clickhouse, "zetasql": open_zetasql,
}


def answer(engine: Engine, sql: str) -> Answer:
    found = ""
    try:
        found = engine.describe(sql)
        engine.run(sql)
    except OSError:
        raise
    except Exception as refusal:  # Each client has exceptions of its own.
        return Answer(found, " ".join(str(refusal).split())[:240] or "refused")
    return Answer(found)


def serve(mode: str) -> None:
    """Answers the queries on standard input, into the mode's cache."""
    queries = json.load(sys.stdin)
    engine = MODES[mode]()
    with (CACHE / f"{mode}.jsonl").open("a", buffering=1) as kept, ThreadPoolExecutor(engine.threads) as pool:
        for sql, given in zip(queries, pool.map(lambda sql: answer(engine, sql), queries)):
            print(json.dumps({"sql": sql} | asdict(given)), file=kept)


def kept_answers(mode: str) -> dict[str, Answer]:
    path = CACHE / f"{mode}.jsonl"
    rows = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    return {row["sql"]: Answer(row["type"], row["error"]) for row in rows}


def ask(mode: str, queries: Iterable[str]) -> dict[str, Answer]:
    """Gives the answers by query. ORACLE_PYTHON_<MODE> names the interpreter that has a mode's client."""
    CACHE.mkdir(parents=True, exist_ok=True)
    answers = kept_answers(mode)
    missing = [sql for sql in dict.fromkeys(queries) if sql not in answers]
    if not missing:
        return answers
    print(f"{mode}: asking {len(missing)} queries", file=sys.stderr)
    python = os.environ.get(f"ORACLE_PYTHON_{mode.upper()}", sys.executable)
    subprocess.run([python, __file__, mode], input=json.dumps(missing), text=True, check=True)
    return kept_answers(mode)


if __name__ == "__main__":
    serve(sys.argv[1])
