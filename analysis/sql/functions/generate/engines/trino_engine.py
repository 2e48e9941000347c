"""Trino on loopback, with its geospatial, ml and teradata-functions plugins. Its input is the port."""

import re
from collections.abc import Iterator

import trino
from engine import REFUSED, Engine
from table import Overload, split


class Connection(Engine):
    type_names = {
        "boolean": "bool", "integer": "int", "varchar": "text", "char": "text", "varbinary": "bytes", "row": "struct",
        "time with time zone": "timetz", "timestamp with time zone": "timestamptz", "interval day to second": "interval",
        "interval year to month": "interval", "function": "lambda", "joniregexp": "text", "re2jregexp": "text",
        "jsonpath": "text", "codepoints": "text", "unknown": "UNKNOWN",
    }
    columns = {
        "bool": "boolean", "tinyint": "tinyint", "smallint": "smallint", "int": "integer", "bigint": "bigint",
        "decimal": "decimal(18,3)", "real": "real", "double": "double", "text": "varchar", "bytes": "varbinary", "date": "date",
        "time": "time", "timestamp": "timestamp", "timestamptz": "timestamp with time zone",
        "interval": "interval day to second", "uuid": "uuid", "json": "json", "ints": "array(integer)",
        "texts": "array(varchar)", "map": "map(varchar, integer)", "struct": "row(a integer, b integer)",
    }

    def __init__(self, port: str) -> None:
        super().__init__()
        self.connection = trino.dbapi.connect(host="127.0.0.1", port=int(port), user="test")

    def rows(self, query: str) -> list[list[str]]:
        return list(self.connection.cursor().execute(query).fetchall())

    def ask(self, expression: str) -> str:
        used = [name for name in self.columns if re.search(rf"\bc_{name}\b", expression)]
        row = ", ".join(f"cast(null as {self.columns[name]}) as c_{name}" for name in used) or "1"
        try:
            # pi takes no argument, and the refusal names the type. That is far quicker than planning a query.
            self.rows(f"select pi({expression}) from (select {row})")
        except trino.exceptions.TrinoQueryError as error:
            named = re.search(r"Unexpected parameters \((.*)\) for function pi\.", error.message)
            if named and not expression.startswith("pi("):
                return named[1]
        return "double" if expression == "pi()" else REFUSED

    def overloads(self) -> Iterator[Overload]:
        for name, result, params, kind, *_ in self.rows("show functions"):
            variables = sorted(set(re.findall(r"\b[A-Z]\d+\b", f"{params} {result}")))
            letters = dict(zip(variables, "ABCDFGH"))
            result, params = (re.sub(r"\b[A-Z]\d+\b", lambda v: letters[v[0]], text) for text in (result, params))
            yield Overload(name, kind, tuple(self.our_type(p) for p in split(params)), self.our_type(result))
