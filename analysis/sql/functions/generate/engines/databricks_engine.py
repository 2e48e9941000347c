"""Spark, whose catalog gives only names and kinds. Its input is "true" or "false" for ANSI mode, or nothing for either."""

import importlib.util
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from engine import REFUSED, WRONG_COUNT, WRONG_TYPE, Engine
from probe import probe
from table import Overload

KINDS = {"agg_funcs": "aggregate", "window_funcs": "window", "generator_funcs": "table", "table_funcs": "table"}


class Connection(Engine):
    type_names = {
        "boolean": "bool", "float": "real", "string": "text", "binary": "bytes", "timestamp": "timestamptz",
        "timestamp_ntz": "timestamp", "void": "?", "variant": "variant", "interval day to second": "interval",
        "interval year to month": "interval", "interval day": "interval", "interval month": "interval",
    }
    columns = {
        "bool": "BOOLEAN", "tinyint": "TINYINT", "smallint": "SMALLINT", "int": "INT", "bigint": "BIGINT",
        "decimal": "DECIMAL(18,3)", "real": "FLOAT", "double": "DOUBLE", "text": "STRING", "bytes": "BINARY", "date": "DATE",
        "timestamp": "TIMESTAMP_NTZ", "timestamptz": "TIMESTAMP", "interval": "INTERVAL DAY TO SECOND",
        "ints": "ARRAY<INT>", "texts": "ARRAY<STRING>", "doubles": "ARRAY<DOUBLE>", "map": "MAP<STRING, INT>",
        "map2": "MAP<INT, DOUBLE>", "struct": "STRUCT<a: INT, b: INT>",
    }
    constants = {"int": "1", "text": "'1'", "bool": "true", "double": "5e-1"}
    core = ["int", "text", "timestamptz", "int[]", "map<text,int>"]
    null_fits_all = True

    def __init__(self, ansi: str = "") -> None:
        super().__init__()
        self.ansi = ansi
        jars = Path(importlib.util.find_spec("pyspark").origin).parent / "jars" / "*"
        opened = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("sun.nio.ch", "java.nio", "sun.util.calendar")]
        quick = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-StackTraceInThrowable"]
        command = ["java", *opened, *quick, "-cp", str(jars), str(Path(__file__).with_name("Spark.java")), self.sample_row()]
        self.spark = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1,
            env=os.environ | {"SPARK_LOCAL_IP": "127.0.0.1"},
        )

    def request(self, line: str) -> str:
        print(line, file=self.spark.stdin)
        return next(self.spark.stdout).strip()

    def may_call(self, name: str) -> bool:
        return not re.search("reflect|java_method|protobuf|avro", name)

    def ask(self, expression: str) -> str:
        answer = self.ask_in(self.ansi or "false", expression)
        # What ANSI mode alone accepts is text for another type.
        if answer == WRONG_TYPE and not self.ansi and re.search(r"c_text\b|'", expression):
            return self.ask_in("true", expression)
        return answer

    def ask_in(self, ansi: str, expression: str) -> str:
        answer = self.request(f"{ansi} select {expression} from samples")
        if answer.startswith(("![WRONG_NUM_ARGS", "![REQUIRED_PARAMETER_NOT_FOUND")):
            return WRONG_COUNT
        if re.match(r"!\[DATATYPE_MISMATCH\.(UNEXPECTED_INPUT|DATA_DIFF|BINARY_OP)", answer):
            return WRONG_TYPE
        return REFUSED if answer.startswith("!") else answer

    def overloads(self) -> Iterator[Overload]:
        for name, group in (entry.rsplit(":", 1) for entry in self.request("list").split()):
            if not re.fullmatch(r"[a-z]\w*", name) or name in "and or not in between case when cast".split():
                continue
            kind = KINDS.get(group, "scalar")
            probed = probe(self, name, kind) if self.may_call(name) and kind != "table" and group != "lambda_funcs" else []
            yield from probed or [Overload(name, kind, ("any...",), "?")]
