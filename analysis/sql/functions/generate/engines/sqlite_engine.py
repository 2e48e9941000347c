"""SQLite, through apsw. Its values have no fixed types, so only the number of arguments is listed."""

import re
from collections.abc import Iterator

import apsw
from engine import REFUSED, Engine
from table import Overload


class Connection(Engine):
    type_names = {}
    columns = {"int": "integer", "double": "real", "text": "text", "bytes": "blob"}
    constants = {"int": "1", "text": "'1'"}

    def __init__(self) -> None:
        super().__init__()
        self.connection = apsw.Connection(":memory:")
        self.connection.execute(f"create table samples as {self.sample_row()} where 0")

    def ask(self, expression: str) -> str:
        try:
            self.connection.execute(f"explain select {expression} from samples").fetchall()
        except apsw.Error:
            return REFUSED
        return "?"

    def overloads(self) -> Iterator[Overload]:
        for name, letter, count in self.connection.execute("select name, type, narg from pragma_function_list").fetchall():
            if not re.fullmatch(r"\w+", name):
                continue
            # A count of -1 is any number, and one below that says how many there are at least.
            params = ("any",) * count if count >= 0 else ("any",) * max(-count - 2, 0) + ("any...",)
            needs_over = letter != "s" and self.ask(f"{name}({', '.join('1' * len(params))})") == REFUSED
            yield Overload(name, "scalar" if letter == "s" else "window" if needs_over else "aggregate", params, "?")
        for (name,) in self.connection.execute("select name from pragma_module_list union select 'pragma_*'").fetchall():
            yield Overload(name, "table", ("any...",), "?")
