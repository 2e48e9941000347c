"""PostgreSQL on loopback, with the extensions that come with it. Its input is the port."""

from collections.abc import Iterator

import psycopg2
from engine import REFUSED, Engine
from table import Overload

EXTENSIONS = "pgcrypto uuid-ossp pg_trgm fuzzystrmatch unaccent tablefunc hstore ltree cube earthdistance intarray".split()
FUNCTIONS = """
select proname, prokind, proretset, provariadic <> 0, pronargdefaults, format_type(prorettype, null),
  array(select format_type(t, null) from unnest(proargtypes) with ordinality as a(t, n) order by n),
  coalesce(proargnames, '{}'), coalesce(proargmodes::text[], '{}'),
  array(select format_type(t, null) from unnest(proallargtypes) with ordinality as a(t, n) order by n),
  (select aggnumdirectargs from pg_aggregate where aggfnoid = p.oid and aggkind <> 'n'),
  exists(select from pg_type where typname = proname)
from pg_proc as p
where pronamespace::regnamespace::text in ('pg_catalog', 'public') and prokind <> 'p' and proname ~ '^[a-z]'
order by proname, p.oid"""
# No query can make a value of these types.
UNCALLABLE = ("internal", "cstring", "trigger", "_handler")


class Connection(Engine):
    type_names = {
        "boolean": "bool", "integer": "int", "numeric": "decimal", "double precision": "double", "character varying": "text",
        "character": "text", "bytea": "bytes", "time without time zone": "time", "time with time zone": "timetz",
        "timestamp without time zone": "timestamp", "timestamp with time zone": "timestamptz", '"any"': "any",
        "anyelement": "T", "anyarray": "T[]", "anynonarray": "T", "anycompatible": "T", "anycompatiblearray": "T[]",
        "record": "struct",
    }
    columns = {
        "bool": "boolean", "smallint": "smallint", "int": "integer", "bigint": "bigint", "decimal": "numeric(18,3)",
        "real": "real", "double": "double precision", "text": "text", "text2": "varchar(20)", "bytes": "bytea", "date": "date",
        "time": "time", "timestamp": "timestamp", "timestamptz": "timestamptz", "interval": "interval", "uuid": "uuid",
        "json": "json", "JSONB": "jsonb", "ints": "integer[]", "texts": "text[]", "map": "hstore",
    }
    constants = {"int": "1", "text": "'1'", "bool": "true", "decimal": "0.5"}

    def __init__(self, port: str) -> None:
        super().__init__()
        connection = psycopg2.connect(host="127.0.0.1", port=port, user="postgres")
        connection.autocommit = True
        self.cursor = connection.cursor()
        for extension in EXTENSIONS:
            self.cursor.execute(f'create extension if not exists "{extension}"')
        self.cursor.execute("create temporary table samples as " + self.sample_row())

    def ask(self, expression: str) -> str:
        try:
            self.cursor.execute(f"""
                drop view if exists asked; create temporary view asked as select {expression} as it from samples;
                select format_type(atttypid, atttypmod) from pg_attribute where attrelid = 'asked'::regclass""")
        except psycopg2.errors.InvalidTableDefinition:
            return "?"  # No view can hold a record or a void.
        except psycopg2.Error:
            return REFUSED
        return str(self.cursor.fetchone()[0])

    def param_type(self, written: str) -> str:
        # Integers and text become these without a cast.
        loose = {"oid": "integer|OID", "name": "text", '"char"': "text", "regclass": "integer|text|REGCLASS"}
        return loose.get(written) or ("integer|" if written.startswith("reg") else "") + self.our_type(written)

    def overloads(self) -> Iterator[Overload]:
        self.cursor.execute(FUNCTIONS)
        for name, kind, is_set, variadic, defaults, result, types, names, modes, all_types, direct, is_cast in self.cursor.fetchall():
            if any(t.endswith(UNCALLABLE) for t in [result, *types]):
                continue
            inputs = [n for n, mode in zip(names, modes or "i" * len(names)) if mode in "ibv"] + [""] * len(types)
            params = [f"{n}=" * bool(n) + self.param_type(t) for n, t in zip(inputs, types)]
            params = [p + "?" * (i >= len(params) - defaults) for i, p in enumerate(params)]
            if variadic:
                # VARIADIC before an argument passes the whole array.
                element = self.param_type(types[-1].removesuffix("[]"))
                params[-1:] = [element + "|array" * (element != "any") + "?" * bool(defaults), element + "..."]
            elif direct is not None:
                params[direct:] = ["ordered_by=>" + p for p in params[direct:]]
            if is_cast and len(params) == 1:
                params = ["any"]
            outputs = [f"{n} {self.our_type(t)}" for n, mode, t in zip(names, modes, all_types) if mode in "obt"]
            ours = "?" if result in ("record", "anyenum") else self.our_type(result)
            if is_set and outputs:
                ours = f"table({', '.join(outputs)})"
            own_kind = "table" if is_set else "window" if kind == "w" or variadic and direct else "aggregate" if kind == "a" else "scalar"
            yield Overload(name, own_kind, tuple(params), ours)
