"""Makes seeded random queries over a table t, which has a column for each sample. About half of them hold a mistake."""

import random
import re
from collections import defaultdict

from samples import Dialect, Sample

FAMILIES = {
    "whole": "tinyint smallint integer bigint hugeint utinyint usmallint uinteger ubigint",
    "number": "tinyint smallint integer bigint hugeint utinyint uinteger decimal real double BIGNUMERIC",
    "text": "text", "bool": "bool", "moment": "date timestamp timestamptz", "interval": "interval", "array": "array",
    "struct": "struct", "other": "bytes time timetz uuid json JSONB map",
}
LITERALS = {
    "whole": ["1", "2", "-1", "200", "70000", "5000000000"],
    "number": ["1", "2", "-3", "1.5", "100.0", "0.125", "1e2", "300"],
    "text": ["'1'", "'abc'", "'2020-01-02'", "''"],
    "bool": ["true", "false"],
    "moment": ["date '2020-01-02'", "timestamp '2020-01-02 03:04:05'", "'2020-01-02'", "current_date", "'2020-13-45'"],
}

# A form is written with the family of each operand in braces. T is one family throughout.
FORMS = {
    "T": ["case when {bool} then {T} else {T} end", "case {whole} when {whole} then {T} end", "coalesce({T}, {T})",
          "coalesce({T}, {T}, {T})", "nullif({T}, {T})", "case when {bool} then {T} when {bool} then null else {T} end"],
    "whole": ["({whole} + {whole})", "({whole} * {whole})", "({whole} - {whole})", "length({text})", "extract(year from {moment})",
              "abs({whole})"],
    "number": ["({number} + {number})", "({number} - {number})", "({number} * {number})", "({number} / {number})", "(- {number})",
               "round({number})", "floor({number})", "greatest({number}, {number})", "sqrt({number})", "power({number}, 2)", "{whole}"],
    "text": ["({text} || {text})", "upper({text})", "substr({text}, {whole})", "replace({text}, {text}, {text})", "trim({text})",
             "concat({text}, {text})"],
    "bool": ["({T} = {T})", "({T} <> {T})", "({T} < {T})", "({T} >= {T})", "({T} between {T} and {T})", "({T} in ({T}, {T}))",
             "({T} not in ({T}))", "({T} is distinct from {T})", "({bool} and {bool})", "({bool} or {bool})", "(not {bool})",
             "({text} like {text})", "({T} is null)"],
    "moment": ["({moment} + {interval})", "({moment} - {interval})", "least({moment}, {moment})"],
}
OWN_FORMS = {
    "duckdb": {"whole": ["({whole} % {whole})", "({whole} // {whole})", "{array}[{whole}]", "date_diff('day', {moment}, {moment})"],
               "number": ["({number} % {number})", "({struct}).x", "({struct}).y", "({number} ** 2)"],
               "moment": ["date_trunc('month', {moment})", "({moment} + {whole})"], "interval": ["({moment} - {moment})"],
               "array": ["[{whole}, {whole}]", "({array} || {array})"], "bool": ["({bool} is true)", "({T} in (select {T} from t))"],
               "text": ["strftime({moment}, '%Y')"]},
    "postgres": {"whole": ["({whole} % {whole})", "({array})[{whole}]"], "number": ["({number} ^ 2)"],
                 "moment": ["date_trunc('month', {moment})", "({moment} + {whole})"], "interval": ["({moment} - {moment})"],
                 "array": ["array[{whole}, {whole}]", "({array} || {array})"], "text": ["to_char({moment}, 'YYYY')"],
                 "bool": ["({bool} is true)", "({T} in (select {T} from t))", "({whole} = any({array}))"]},
    "trino": {"whole": ["({whole} % {whole})", "({array})[{whole}]", "date_diff('day', {moment}, {moment})"],
              "number": ["({struct}).x", "({struct}).y"], "moment": ["date_trunc('month', {moment})", "date_add('day', {whole}, {moment})"],
              "array": ["array[{whole}, {whole}]", "({array} || {array})"], "bool": ["({T} in (select {T} from t))"],
              "T": ["if({bool}, {T}, {T})"]},
    "databricks": {"whole": ["({whole} % {whole})", "({array})[{whole}]", "datediff({moment}, {moment})"],
                   "number": ["({struct}).x", "({struct}).y"], "moment": ["date_trunc('month', {moment})", "date_add({moment}, {whole})"],
                   "array": ["array({whole}, {whole})"], "bool": ["({bool} is true)"], "T": ["if({bool}, {T}, {T})"]},
    "clickhouse": {"whole": ["({whole} % {whole})", "({array})[{whole}]", "dateDiff('day', {moment}, {moment})"],
                   "number": ["({struct}).x", "({struct}).y"], "moment": ["toStartOfMonth({moment})", "({moment} + {whole})"],
                   "array": ["[{whole}, {whole}]"], "T": ["if({bool}, {T}, {T})"], "text": ["toString({T})"]},
    "bigquery": {"whole": ["mod({whole}, {whole})", "({array})[{whole}]", "date_diff({moment}, {moment}, day)"],
                 "number": ["({struct}).x", "({struct}).y", "safe_divide({number}, {number})"],
                 "moment": ["date_trunc({moment}, month)", "({moment} + {whole})"], "interval": ["({moment} - {moment})"],
                 "array": ["[{whole}, {whole}]"], "bool": ["({bool} is true)", "({T} in (select {T} from t))"], "T": ["if({bool}, {T}, {T})"]},
}
QUERIES = ["select {T} as r from t"] * 6 + [
    "select 1 as r from t where {bool}", "select {T} as r from t union all select {T} from t",
    "select {T} as r from t union all select {T} from t union all select {T} from t",
    "select coalesce(v, {T}) as r from t cross join (select {T} as v from t) u",
    "select 1 as r from t join (select {T} as v from t) u on v = {T}",
    "select v as r from (select {T} as v from t) u union all select {T} from t",
    "select sum({number}) as r from t", "select avg({number}) as r from t", "select max({T}) as r from t",
    "select count(*) as r from t having max({number}) > min({number})", "select lag({T}) over (order by 1 + c_bigint) as r from t",
]
SLIP = 0.2


def columns_of(dialect: Dialect) -> dict[str, Sample]:
    """The columns of t: the first sample of each class."""
    return {f"c_{s.kind.lower()}": s for s in reversed(dialect.samples)}


class Generator:
    def __init__(self, name: str, dialect: Dialect, seed: int) -> None:
        self.random = random.Random(f"{name} {seed}")
        self.columns = {family: [column for column, s in columns_of(dialect).items() if s.kind in kinds.split()]
                        for family, kinds in FAMILIES.items()}
        self.forms: dict[str, list[str]] = defaultdict(list)
        for family, forms in [*FORMS.items(), *OWN_FORMS[name].items()]:
            self.forms[family] += forms
        for family, kinds in FAMILIES.items():
            targets = [s.type for s in dialect.samples if s.kind in kinds.split() and s.type]
            self.forms["cast " + family] = [f"cast({{T}} as {target})" for target in targets]

    def family(self) -> str:
        present = [family for family in FAMILIES if self.columns[family]]
        return self.random.choice(["number", "number", "whole", "text", "text", "moment", "moment", "bool", *present])

    def fill(self, form: str, depth: int, same: str) -> str:
        def operand(slot: re.Match[str]) -> str:
            wanted = same if slot[1] == "T" else slot[1]
            return self.expression(self.family() if self.random.random() < SLIP else wanted, depth)

        return re.sub(r"\{(\w+)\}", operand, form)

    def expression(self, family: str, depth: int) -> str:
        pick = self.random.random()
        if depth == 0:
            is_literal = pick < 0.3 and family in LITERALS
            return "null" if pick > 0.98 else self.random.choice(LITERALS[family] if is_literal else self.columns[family])
        below = self.random.choice([0, 0, depth - 1])
        if pick < 0.25 or not self.forms[family]:
            return self.fill(self.random.choice(self.forms["T"]), below, family)
        forms = self.forms["cast " + family] if pick < 0.37 else self.forms[family]
        return self.fill(self.random.choice(forms), below, self.family())

    def query(self) -> str:
        form = self.random.choice(QUERIES)
        depth = self.random.choice([1, 1, 2] if form.count("{") == 1 else [0, 0, 1])
        return self.fill(form, depth, self.family())
