"""A value of each class of type, for each dialect that has an engine to ask."""

import re
from dataclasses import dataclass, field

UUID = "00000000-0000-0000-0000-000000000001"
TEXTS = {
    "bool": "true", "date": "2020-01-02", "time": "12:00:00", "timetz": "12:00:00+00:00", "timestamp": "2020-01-02 12:00:00",
    "timestamptz": "2020-01-02 12:00:00", "interval": "1 day", "uuid": UUID,
}


@dataclass(frozen=True)
class Sample:
    """kind is a class of the rules, sql a value of the type, and text a string literal that reads as one."""

    kind: str
    type: str
    sql: str
    text: str


def sample(kind: str, type_name: str, sql: str = "", text: str = "") -> Sample:
    text = text or TEXTS.get(kind, "1")
    return Sample(kind, type_name, sql or f"cast('{text}' as {type_name})", text)


def plain(**names: str) -> list[Sample]:
    """Samples that a cast of a string makes. Types of one class have | between them."""
    return [sample(kind, name) for kind, listed in names.items() for name in listed.split("|")]


@dataclass(frozen=True)
class Dialect:
    modes: list[str]
    samples: list[Sample]
    # operators are the infix operators to probe besides the standard ones.
    operators: list[str] = field(default_factory=list)
    # column wraps a value so that the engine takes it for no constant.
    column: str = "{}"
    # takers are calls with one parameter of each class. Without them, a value is passed where CASE would convert it.
    takers: dict[str, str] = field(default_factory=dict)
    # aliases give the class of result types that are no sample's.
    aliases: dict[str, str] = field(default_factory=dict)


def base_name(type_name: str) -> str:
    """A type without its parameters and wrappers."""
    name = type_name.lower()
    while wrapped := re.fullmatch(r"(?:nullable|lowcardinality)\((.*)\)", name):
        name = wrapped[1]
    if name.endswith("]"):
        return "array"
    if name.startswith("interval"):
        return "interval"
    return re.sub(r"[(<].*[)>]", "", name)


DUCKDB = Dialect(
    ["duckdb1", "duckdb2"],
    plain(bool="boolean", tinyint="tinyint", smallint="smallint", integer="integer", bigint="bigint", hugeint="hugeint",
          utinyint="utinyint", usmallint="usmallint", uinteger="uinteger", ubigint="ubigint", uhugeint="uhugeint",
          decimal="decimal(9,2)", real="float", double="double", text="varchar", bytes="blob", date="date", time="time",
          timetz="timetz", timestamp="timestamp", timestamptz="timestamptz", interval="interval", uuid="uuid", json="json",
          variant="variant")
    + [sample("array", "integer[]", "[1]", "[1]"), sample("array", "varchar[]", "['1']", "[1]"),
       sample("map", "map(varchar, integer)", "map {'1': 1}", "{1=1}"), sample("map", "map(integer, integer)", "map {1: 1}", "{1=1}"),
       sample("struct", "struct(x integer)", "{'x': 1}", "{x: 1}")],
    operators=["//", "**", "^", "&", "|", "<<", ">>", "~", "->", "->>", "at time zone"],
    takers={"*": "case when can_cast_implicitly({a}, {b}) then 1 else error('refused') end"},
)

POSTGRES = Dialect(
    ["postgres"],
    plain(bool="boolean", smallint="smallint", integer="integer", bigint="bigint", decimal="numeric(9,2)", real="real",
          double="double precision", text="text|varchar(40)|char(40)", bytes="bytea", date="date", time="time", timetz="timetz",
          timestamp="timestamp", timestamptz="timestamptz", interval="interval", uuid="uuid", json="json", JSONB="jsonb")
    + [sample("array", "integer[]", text="{1}"), sample("array", "text[]", text="{1}")],
    operators=["^", "&", "|", "<<", ">>", "~", "->", "->>", "at time zone"],
    takers={"bool": "booleq({a}, true)", "smallint": "int2abs({a})", "integer": "int4abs({a})", "bigint": "int8abs({a})",
            "decimal": "numeric_abs({a})", "real": "float4abs({a})", "double": "float8abs({a})", "text": "textlen({a})",
            "bytes": "byteasend({a})", "date": "date_send({a})", "time": "time_send({a})", "timetz": "timetz_send({a})",
            "timestamp": "timestamp_send({a})", "timestamptz": "timestamptz_send({a})", "interval": "interval_send({a})",
            "uuid": "uuid_send({a})", "json": "json_send({a})", "JSONB": "jsonb_send({a})", "array": "cardinality({a})"},
    aliases={"bpchar": "text"},
)

TRINO = Dialect(
    ["trino"],
    plain(bool="boolean", tinyint="tinyint", smallint="smallint", integer="integer", bigint="bigint", decimal="decimal(9,2)",
          real="real", double="double", text="varchar|char(3)", bytes="varbinary", date="date", time="time",
          timetz="time with time zone", timestamp="timestamp", timestamptz="timestamp with time zone", uuid="uuid", json="json")
    + [sample("interval", "interval day to second", "interval '1' day"),
       sample("interval", "interval year to month", "interval '1' month"),
       sample("array", "array(integer)", "array[1]"), sample("map", "map(varchar, integer)", "map(array['1'], array[1])"),
       sample("struct", "row(x integer)", "cast(row(1) as row(x integer))")],
)

DATABRICKS = Dialect(
    ["spark_ansi", "spark_legacy"],
    plain(bool="boolean", tinyint="tinyint", smallint="smallint", integer="int", bigint="bigint", decimal="decimal(9,2)",
          real="float", double="double", text="string", bytes="binary", date="date", timestamp="timestamp_ntz",
          timestamptz="timestamp", variant="variant")
    + [sample("interval", "interval day", "interval '1' day"), sample("interval", "interval month", "interval '1' month"),
       sample("interval", "", "make_interval(0, 1, 0, 1)"),
       sample("array", "array<int>", "array(1)"), sample("map", "map<string, int>", "map('1', 1)"),
       sample("struct", "struct<x: int>", "named_struct('x', 1)")],
    takers={"bool": "assert_true({a})", "integer": "space({a})", "bigint": "bin({a})", "double": "sqrt({a})", "text": "upper({a})",
            "bytes": "md5({a})", "date": "last_day({a})", "timestamptz": "from_utc_timestamp({a}, 'UTC')",
            "array": "array_distinct({a})", "map": "map_keys({a})"},
)

CLICKHOUSE = Dialect(
    ["clickhouse"],
    plain(bool="Bool", tinyint="Int8", smallint="Int16", integer="Int32", bigint="Int64", hugeint="Int128", utinyint="UInt8",
          usmallint="UInt16", uinteger="UInt32", ubigint="UInt64", uhugeint="UInt128", decimal="Decimal(9,2)", real="Float32",
          double="Float64", text="String|FixedString(16)", date="Date|Date32", timestamp="DateTime|DateTime64(3)", uuid="UUID")
    + [sample("interval", "IntervalDay", "toIntervalDay(1)"), sample("interval", "IntervalHour", "toIntervalHour(1)"),
       sample("array", "Array(Int32)", "[toInt32(1)]", "[1]"), sample("map", "Map(String, Int32)", "map('1', toInt32(1))", "{}"),
       sample("struct", "Tuple(x Int32)", "cast(tuple(1) as Tuple(x Int32))", "(1)")],
    column="materialize({})",
    aliases={"int256": "Int256", "uint256": "UInt256"},
)

BIGQUERY = Dialect(
    ["zetasql"],
    plain(bool="bool", bigint="int64", decimal="numeric", BIGNUMERIC="bignumeric", double="float64", text="string", bytes="bytes",
          date="date", time="time", timestamp="datetime", timestamptz="timestamp")
    + [sample("interval", "interval", "interval 1 day"), sample("json", "json", "json '1'"),
       sample("array", "array<int64>", "[1]"), sample("struct", "struct<x int64>", "struct(1 as x)")],
    operators=["&", "|", "^", "<<", ">>"],
)

DIALECTS = {
    "duckdb": DUCKDB, "postgres": POSTGRES, "trino": TRINO, "databricks": DATABRICKS, "clickhouse": CLICKHOUSE, "bigquery": BIGQUERY,
}
