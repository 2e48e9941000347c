"""What the generator needs of an engine."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import table

# An answer is the type of an expression as the engine writes it, or one of these.
WRONG_COUNT, WRONG_TYPE, REFUSED = "!count", "!type", "!other"
NESTED = {"ints": "int[]", "texts": "text[]", "doubles": "double[]", "map": "map<text,int>", "map2": "map<int,double>"}


class Engine(ABC):
    # The engine's names for the tables' types, in lower case, where they differ.
    type_names: dict[str, str]
    # The columns of the table "samples" and their types. Each name is a type of the tables, with a digit for a second one.
    columns: dict[str, str]
    # Constants, for the arguments that must be one.
    constants: dict[str, str] = {"int": "1", "text": "'1'", "bool": "true", "double": "5e-1", "decimal": "0.5"}
    # The types to try in every combination. The first is an integer and the second text.
    core = ["int", "text", "double", "bool", "date", "timestamp", "int[]", "text[]", "map<text,int>", "struct"]
    # Says that a parameter takes the same types whatever stands beside it, if that is NULL.
    null_fits_all = False

    def __init__(self) -> None:
        self.samples: dict[str, list[str]] = {}
        for column in self.columns:
            t = NESTED.get(column, column.rstrip("2"))
            self.samples.setdefault(t, []).append("c_" + column)
        for t, constant in self.constants.items():
            self.samples[t].insert(1, constant)
        self.integers = [t for t in self.samples if t in table.INTEGERS]

    def our_type(self, written: str) -> str:
        return table.our_type(written, self.type_names)

    def sample_row(self) -> str:
        return "select " + ", ".join(f"cast(null as {written}) as c_{name}" for name, written in self.columns.items())

    def may_call(self, name: str) -> bool:
        """Is false for a function that could reach a file or the network while the engine works out its type."""
        return True

    @abstractmethod
    def overloads(self) -> Iterator[table.Overload]: ...

    @abstractmethod
    def ask(self, expression: str) -> str:
        """Gives the type of an expression over the table "samples", and runs nothing."""


def call(name: str, kind: str, arguments: Sequence[str]) -> str:
    return f"{name}({', '.join(arguments)})" + (" over (order by c_text)" if kind == "window" else "")
