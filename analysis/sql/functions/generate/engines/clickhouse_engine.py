"""ClickHouse, through chdb. Its catalog gives names and kinds, and the types are probed."""

import json
import re
from collections.abc import Iterator
from typing import Any

import chdb.session
from engine import REFUSED, WRONG_COUNT, WRONG_TYPE, Engine
from probe import probe
from table import Overload

OUTWARD = re.compile(
    r"(?i)(file|ai[A-Z_]|sleep|catboost|dict|joinGet|has(Column|Table)|showCert|getClient|wasm|naiveBayes|region|generateSerial"
    r"|addressTo|demangle|logTrace|fuzz|throwIf|lemmatize|synonyms|evalML|getServer|getMacro|getSetting|__|llm|connection)"
)


class Connection(Engine):
    type_names = {
        "int8": "tinyint", "int16": "smallint", "int32": "int", "int64": "bigint", "int128": "hugeint", "uint8": "utinyint",
        "uint16": "usmallint", "uint32": "uint", "uint64": "ubigint", "uint128": "uhugeint", "float32": "real",
        "float64": "double", "string": "text", "fixedstring": "text", "date32": "date", "datetime": "timestamp",
        "datetime64": "timestamp", "tuple": "struct", "nothing": "?", "time64": "time",
    } | {f"interval{unit}": "interval" for unit in "nanosecond microsecond millisecond second minute hour day week month quarter year".split()}
    columns = {
        "bool": "Bool", "tinyint": "Int8", "smallint": "Int16", "int": "Int32", "bigint": "Int64", "hugeint": "Int128",
        "utinyint": "UInt8", "usmallint": "UInt16", "uint": "UInt32", "ubigint": "UInt64", "uhugeint": "UInt128",
        "decimal": "Decimal(18, 3)", "real": "Float32", "double": "Float64", "text": "String", "text2": "FixedString(16)",
        "date": "Date", "date2": "Date32", "timestamp": "DateTime", "timestamp2": "DateTime64(3)", "uuid": "UUID",
        "ints": "Array(Int32)", "texts": "Array(String)", "doubles": "Array(Float64)",
        "map": "Map(String, Int32)", "map2": "Map(Int32, Float64)", "struct": "Tuple(a Int32, b Int32)",
    }
    constants = {"utinyint": "1", "text": "'UTC'", "double": "0.5"}
    core = ["utinyint", "text", "ubigint", "double", "date", "timestamp", "int[]", "text[]", "map<text,int>", "struct"]

    def __init__(self) -> None:
        super().__init__()
        self.session = chdb.session.Session()
        columns = ", ".join(f"c_{name} {written}" for name, written in self.columns.items())
        self.session.query(f"create table samples ({columns}) engine = Memory")

    def rows(self, query: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.session.query(query, "JSONEachRow").data().splitlines()]

    def may_call(self, name: str) -> bool:
        return not OUTWARD.match(name)

    def ask(self, expression: str) -> str:
        try:
            return self.rows(f"describe (select {expression} from samples)")[0]["type"]
        except (RuntimeError, IndexError) as error:
            if re.search(r"NUMBER_OF_ARGUMENTS_DOESNT_MATCH|TOO_(FEW|MANY)_ARGUMENTS_FOR", str(error)):
                return WRONG_COUNT
            return WRONG_TYPE if re.search(r"\((ILLEGAL_TYPE_OF_ARGUMENT|NO_COMMON_TYPE)\)", str(error)) else REFUSED

    def overloads(self) -> Iterator[Overload]:
        functions = self.rows("select name, is_aggregate, is_window, alias_to, higher_order, case_insensitive from system.functions")
        found: dict[str, list[Overload]] = {}
        public = (f for f in functions if not f["name"].startswith("__"))
        for f in sorted(public, key=lambda f: bool(f["alias_to"])):
            name, kind = f["name"], "window" if f["is_window"] else "aggregate" if f["is_aggregate"] else "scalar"
            if f["alias_to"] in found:
                found[name] = [o._replace(name=name) for o in found[f["alias_to"]]]
            elif f["higher_order"]:
                found[name] = [Overload(name, kind, ("lambda|any", "any..."), "?")]
            else:
                probed = probe(self, name, kind) if self.may_call(name) else []
                found[name] = probed or [Overload(name, kind, ("any...",), "?")]
            yield from found[name]
            # A name in lower case says that any case will do.
            if f["case_insensitive"] and name != name.lower():
                yield from (o._replace(name=name.lower()) for o in found[name])
        for f in self.rows("select name from system.table_functions"):
            yield Overload(f["name"], "table", ("any...",), "?")
