"""Asks the engines for the answers that macro_answers.txt lacks.

    go test ./runner/engine/all -run RecordedEngines -update && python3 runner/engine/all/testdata/record_macros.py

It needs the packages chdb, pyspark and zetasql, whose reference evaluator stands for BigQuery.
"""
import json
from collections.abc import Callable
from pathlib import Path

Ask = Callable[[str], str]


def shown(value: object) -> str:
    return json.dumps(value) if isinstance(value, (bool, list)) else str(value)


def clickhouse() -> Ask:
    import chdb

    settings = " settings session_timezone = 'UTC', output_format_json_quote_64bit_integers = 0"
    return lambda query: shown(json.loads(str(chdb.query(query + settings, "JSONCompact")))["data"][0][0])


def databricks() -> Ask:
    from pyspark.sql import SparkSession

    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    builder = builder.config("spark.driver.bindAddress", "127.0.0.1").config("spark.driver.host", "127.0.0.1")
    spark = builder.getOrCreate()
    return lambda query: shown(spark.sql(query).collect()[0][0])


def bigquery() -> Ask:
    from zetasql import api, types

    language = types.LanguageOptions.maximum_features()
    language.product_mode = types.ProductMode.PRODUCT_EXTERNAL
    functions = types.ZetaSQLBuiltinFunctionOptions(language_options=language)
    catalog = api.CatalogBuilder("empty").with_builtin_functions(functions).build()
    options = types.AnalyzerOptions(language_options=language, default_timezone="UTC")

    def ask(query: str) -> str:
        as_json = f"with q as (select ({query}) as v) select to_json_string(v) from q"
        builder = api.PreparedQuery.builder().set_sql(as_json).set_analyzer_options(options).set_catalog(catalog)
        with builder.prepare() as prepared:
            value = json.loads(prepared.execute().content.table_data.row[0].cell[0].string_value)
        return shown(value).replace("T", " ") if str(value)[:2].isdigit() else shown(value)

    return ask


def main() -> None:
    file = Path(__file__).with_name("macro_answers.txt")
    rows = [line.split("\t") for line in file.read_text().splitlines()]
    for engine in (bigquery, clickhouse, databricks):
        unanswered = [row for row in rows if row[0] == engine.__name__ and not row[2]]
        if not unanswered:
            continue
        ask = engine()
        for row in unanswered:
            try:
                row[2] = ask(row[1])
            except Exception as refusal:  # Each client has errors of its own.
                row[2] = "refused: " + " ".join(str(refusal).split())[:160]
    file.write_text("".join("\t".join(row) + "\n" for row in rows))


if __name__ == "__main__":
    main()
