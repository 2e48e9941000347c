"""BigQuery, through its analyzer ZetaSQL, less what BigQuery's manual does not list."""

import re
from collections.abc import Iterator
from typing import Any

from engine import REFUSED, Engine
from table import Overload, array_of
from zetasql import types
from zetasql.api.builders import CatalogBuilder
from zetasql.core.exceptions import ServerError
from zetasql.core.local_service import ZetaSqlLocalService

ABSENT = re.compile(r"\$.*|proto_.*|filter_fields|pi(_\w+)?|\w*float32\w*|elementwise_\w+|new_uuid|apply|zstd_\w+")
KINDS = {
    "INT64": "bigint", "BOOL": "bool", "DOUBLE": "double", "STRING": "text", "BYTES": "bytes", "DATE": "date", "TIME": "time",
    "DATETIME": "timestamp", "TIMESTAMP": "timestamptz", "NUMERIC": "decimal", "INTERVAL": "interval", "JSON": "json",
    "STRUCT": "struct", "UUID": "uuid",
}
GENERIC = {"ARG_TYPE_LAMBDA": "lambda", "ARG_STRUCT_ANY": "struct", "ARG_RANGE_TYPE_ANY_1": "RANGE"}
for number, letter in enumerate("TUVWX", 1):
    GENERIC |= {f"ARG_TYPE_ANY_{number}": letter, f"ARG_ARRAY_TYPE_ANY_{number}": letter + "[]"}


def fixed(t: Any) -> str:
    kind = t.type_kind.name.removeprefix("TYPE_")
    if kind == "ENUM":
        return "part" if "DateTimestampPart" in t.enum_type.enum_name else "word|text"
    return array_of(fixed(t.array_type.element_type)) if kind == "ARRAY" else KINDS.get(kind, kind)


def argument_type(argument: Any) -> str:
    return fixed(argument.type) if argument.kind.name == "ARG_TYPE_FIXED" else GENERIC.get(argument.kind.name, "any")


def param(argument: Any) -> str:
    options = argument.options
    name = options.argument_name
    naming = {"NAMED_ONLY": "=>", "POSITIONAL_OR_NAMED": "="}.get(options.named_argument_kind.name, " ") if name else ""
    repeat = {"OPTIONAL": "?" * (naming != "=>"), "REPEATED": "..."}.get(options.cardinality.name, "")
    return name + naming + argument_type(argument) + repeat


class Connection(Engine):
    type_names = {}
    columns = {
        "bool": "BOOL", "bigint": "INT64", "decimal": "NUMERIC", "BIGNUMERIC": "BIGNUMERIC", "double": "FLOAT64",
        "text": "STRING", "bytes": "BYTES", "date": "DATE", "time": "TIME", "timestamp": "DATETIME", "timestamptz": "TIMESTAMP",
        "interval": "INTERVAL", "json": "JSON", "GEOGRAPHY": "GEOGRAPHY", "ints": "ARRAY<INT64>", "texts": "ARRAY<STRING>",
        "struct": "STRUCT<a INT64, b INT64>",
    }
    constants = {"bigint": "1", "text": "'2020-01-01'", "bool": "true", "double": "0.5", "interval": "interval 1 day"}

    def __init__(self) -> None:
        super().__init__()
        self.service = ZetaSqlLocalService.get_instance()
        self.language = types.LanguageOptions.maximum_features()
        self.language.product_mode = types.ProductMode.PRODUCT_EXTERNAL
        builtins = types.ZetaSQLBuiltinFunctionOptions(language_options=self.language)
        catalog = CatalogBuilder("samples").with_builtin_functions(builtins).build()
        self.catalog = self.service.register_catalog(simple_catalog=catalog).registered_id

    def ask(self, expression: str) -> str:
        used = [name for name in self.columns if re.search(rf"\bc_{name}\b", expression)]
        row = ", ".join(f"cast(null as {self.columns[name]}) as c_{name}" for name in used) or "1"
        try:
            answer = self.service.analyze(
                sql_statement=f"select {expression} from (select {row})", registered_catalog_id=self.catalog,
                options=types.AnalyzerOptions(language_options=self.language),
            )
        except ServerError:
            return REFUSED
        return written(answer.resolved_statement.output_column_list[0].column.type)

    def overloads(self) -> Iterator[Overload]:
        for f in self.service.get_builtin_functions(language_options=self.language).function:
            kind = {"ANALYTIC": "window"}.get(f.mode.name, f.mode.name.lower())
            names = [".".join(f.name_path).lower(), f.options.alias_name]
            for signature in f.signature:
                params = [param(argument) for argument in signature.argument]
                # The analyzer takes INTERVAL 1 DAY apart before it looks for the function.
                if re.search("_(add|sub)$|^generate_(date|timestamp)_array", names[0]) and params[-1].startswith("part"):
                    params[-2:] = ["interval" + "?" * params[-1].endswith("?")]
                result = argument_type(signature.return_type).replace("any", "?")
                if not ABSENT.fullmatch(names[0]) and not any("FLOAT" in p for p in params):
                    yield from (Overload(name, kind, tuple(params), result) for name in names if name)


def written(t: Any) -> str:
    kind = t.type_kind.name.removeprefix("TYPE_")
    return f"ARRAY<{written(t.array_type.element_type)}>" if kind == "ARRAY" else kind
