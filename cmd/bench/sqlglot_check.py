"""Checks the columns of a generated SQLBuild project with sqlglot: parse, qualify and infer types, in graph order."""

import csv
import re
from pathlib import Path

from sqlglot import parse_one
from sqlglot.optimizer.annotate_types import annotate_types
from sqlglot.optimizer.qualify import qualify
from sqlglot.schema import MappingSchema

REFERENCE = re.compile(r'__(?:ref|seed)\("(\w+)"\)')


def main() -> None:
    schema = MappingSchema(dialect="duckdb")
    for seed in Path().glob("seeds/*.csv"):
        with seed.open() as file:
            schema.add_table(seed.stem, dict.fromkeys(next(csv.reader(file)), "double"))
    # A generated model's name ends in its place in graph order.
    for model in sorted(Path().glob("models/*/*.sql"), key=lambda path: int(path.stem.rsplit("_", 1)[1])):
        sql = REFERENCE.sub(r"\1", model.read_text().split(");\n", 1)[1]).replace("@@digits", "2")
        query = qualify(parse_one(sql, dialect="duckdb"), schema=schema, dialect="duckdb")
        annotate_types(query, schema=schema, dialect="duckdb")
        schema.add_table(model.stem, {column.alias_or_name: column.type for column in query.selects})


main()
