"""DuckDB. Its input is the list of its extensions' functions, src/include/duckdb/main/extension_entries.hpp."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import duckdb
from engine import REFUSED, WRONG_COUNT, WRONG_TYPE, Engine
from probe import probe
from table import Overload


class Connection(Engine):
    type_names = {
        "boolean": "bool", "integer": "int", "uinteger": "uint", "float": "real", "varchar": "text", "blob": "bytes",
        "time with time zone": "timetz", "timestamp with time zone": "timestamptz", '"null"': "?", "lambda": "lambda",
        "variant": "variant", "list": "array", "invalid": "any", "tuple": "struct", "table": "any", "unknown": "any",
    }
    columns = {
        "bool": "BOOLEAN", "tinyint": "TINYINT", "smallint": "SMALLINT", "int": "INTEGER", "bigint": "BIGINT",
        "hugeint": "HUGEINT", "utinyint": "UTINYINT", "usmallint": "USMALLINT", "uint": "UINTEGER", "ubigint": "UBIGINT",
        "uhugeint": "UHUGEINT", "decimal": "DECIMAL(18,3)", "real": "FLOAT", "double": "DOUBLE", "text": "VARCHAR",
        "bytes": "BLOB", "date": "DATE", "time": "TIME", "timetz": "TIMETZ", "timestamp": "TIMESTAMP",
        "timestamptz": "TIMESTAMPTZ", "interval": "INTERVAL", "uuid": "UUID", "json": "JSON", "ints": "INTEGER[]",
        "texts": "VARCHAR[]", "doubles": "DOUBLE[]", "map": "MAP(VARCHAR, INTEGER)", "struct": "STRUCT(a INTEGER, b INTEGER)",
    }

    def __init__(self, extension_entries: str = "") -> None:
        super().__init__()
        self.extension_entries = extension_entries
        self.connect()

    def connect(self) -> None:
        closed = ["autoinstall_known_extensions", "autoload_known_extensions", "enable_external_access"]
        self.connection = duckdb.connect(config=dict.fromkeys(closed, False) | {"threads": 1})
        self.connection.execute("create table samples as " + self.sample_row())
        self.connection.execute("set lambda_syntax = 'ENABLE_SINGLE_ARROW'")

    def ask(self, expression: str) -> str:
        try:
            return str(self.connection.sql(f"select {expression} from samples").types[0])
        except (duckdb.InternalException, duckdb.FatalException):
            self.connect()
            return REFUSED
        except duckdb.Error as error:
            if "does not support the supplied arguments" in str(error):
                return WRONG_COUNT
            return WRONG_TYPE if isinstance(error, duckdb.BinderException) else REFUSED

    def may_call(self, name: str) -> bool:
        return not re.match("odbc_|quack_|postgres_|st_|.*sleep", name)

    def overloads(self) -> Iterator[Overload]:
        rows = self.connection.sql(r"""
            select function_name, function_type, parameters, parameter_types, varargs, return_type, macro_definition
            from duckdb_functions() where function_type <> 'pragma' and regexp_full_match(function_name, '[a-z]\w*')""").fetchall()
        aggregates = {row[0] for row in rows if row[1] == "aggregate"}
        bodies = {row[0]: set(re.findall(r'(\w+)"?\(', row[6])) for row in rows if row[1] == "macro" and "SELECT" not in row[6]}
        # A macro that calls an aggregate is one too, and may be called by another.
        while more := {name for name, called in bodies.items() if called & aggregates} - aggregates:
            aggregates |= more
        macros = defaultdict(list)
        for name, kind, names, types, rest, result, _ in rows:
            if kind == "macro":
                macros[name, "aggregate" if name in aggregates else "scalar"].append(len(names))
            elif kind in ("table", "table_macro"):
                # A table function casts its options to whatever it needs, and each version adds some.
                yield Overload(name, "table", ("any...",), "?")
            else:
                yield Overload(name, kind, self.params(names, types, rest), self.result(result))
        for (name, kind), counts in macros.items():
            yield from self.macro(name, kind, counts)
        yield from self.extensions({row[0] for row in rows})

    def params(self, names: list[str], types: list[str], rest: str | None) -> tuple[str, ...]:
        params = []
        for name, written in zip(names, types):
            t = self.our_type(written or "any")
            params.append(f"{name} {t}" if re.fullmatch(r"(?!col\d)\w+", name) else t)
        return (*params, *([self.our_type(rest) + "..."] if rest else []))

    def result(self, written: str | None) -> str:
        return self.our_type(written or "any").replace("any", "?")

    def macro(self, name: str, kind: str, counts: list[int]) -> list[Overload]:
        """Probes a macro, which has no types, and whose parameters may have defaults."""
        return probe(self, name, kind, range(max(counts) + 1)) or [Overload(name, kind, ("any...",), "?")]

    def extensions(self, loaded: set[str]) -> Iterator[Overload]:
        entries = re.findall(r'\{"([a-z]\w*)", "\w+", CatalogType::(\w+?)_\w*ENTRY}', Path(self.extension_entries).read_text())
        for name, kind in entries:
            if name not in loaded and kind != "PRAGMA":
                yield Overload(name, kind.lower().replace("macro", "scalar"), ("any...",), "?")
