"""Makes a dialect's table of functions from its engine, and records what the engine says of calls. See README.md."""

import argparse
import gzip
import importlib
import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import table
from engine import Engine, call

SQL = Path(__file__).resolve().parents[2]
CALLS_PER_FUNCTION = 24


def calls(engine: Engine, dialect: str) -> Iterator[str]:
    """Makes calls from each function's overloads, most with one thing changed. Every version gets the same ones."""
    overloads: dict[str, list[table.Overload]] = {}
    for file in ("functions_generated.txt", "functions.txt"):
        own = defaultdict(list)
        for o in table.read((SQL / "dialect" / dialect / file).read_text()):
            if o.kind != "table" and "*" not in o.name and engine.may_call(o.name):
                own[o.name].append(o)
        overloads |= own
    everything = [way for ways in engine.samples.values() for way in ways] + ["null"]
    for name, forms in overloads.items():
        chance = random.Random(name)
        for _ in range(CALLS_PER_FUNCTION):
            o = chance.choice(forms)
            params = [p for p in o.params if "=>" not in p and (not p.endswith(("?", "...")) or chance.random() < 0.5)]
            generic = chance.choice(everything)
            arguments = [argument(engine, table.type_of(p), generic, chance) for p in params]
            change = chance.random()
            if change < 0.07:
                arguments.append(chance.choice(everything))
            elif change < 0.14:
                arguments = arguments[:-1]
            elif change < 0.7 and arguments:
                arguments[chance.randrange(len(arguments))] = chance.choice(everything)
            yield call(name, o.kind, arguments)


def argument(engine: Engine, types: str, generic: str, chance: random.Random) -> str:
    wanted = chance.choice(types.split("|"))
    fixed = {"lambda": "x -> x", "part": chance.choice(["'day'", "day"]), "map": "c_map"}
    if wanted.partition("<")[0] in fixed:
        return fixed[wanted.partition("<")[0]]
    if wanted.startswith("'"):
        return wanted
    classes = {"integer": engine.integers, "number": ["int", "double", "decimal"], "moment": ["date", "timestamp"]}
    is_array = wanted == "array" or wanted.endswith("[]") and wanted not in engine.samples
    wanted = chance.choice(["int[]", "text[]"] if is_array else classes.get(wanted, [wanted]))
    return chance.choice(engine.samples.get(wanted, [generic]))


def agreed(answers: list[str]) -> str:
    """Is "!" if every version refuses a call, and "?" if they give it different types."""
    types = {answer for answer in answers if not answer.startswith("!")}
    return "!" if not types else types.pop() if len(types) == 1 else "?"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["list", "write", "ask", "record"])
    parser.add_argument("dialect")
    parser.add_argument("inputs", nargs="*", help="what the engine needs, or the outputs of the step before")
    options = parser.parse_args()
    if options.step in ("list", "ask"):
        engine: Engine = importlib.import_module(f"engines.{options.dialect}_engine").Connection(*options.inputs)
        if options.step == "list":
            json.dump(list(engine.overloads()), sys.stdout)
        else:
            answers = {c: engine.ask(c) for c in dict.fromkeys(calls(engine, options.dialect))}
            json.dump({"columns": engine.columns, "answers": answers}, sys.stdout)
        return
    versions = [json.loads(Path(path).read_text()) for path in options.inputs]
    if options.step == "write":
        overloads = (table.Overload(name, kind, tuple(params), result) for v in versions for name, kind, params, result in v)
        (SQL / "dialect" / options.dialect / "functions_generated.txt").write_text("\n".join(table.write(overloads)) + "\n")
        return
    lines = ["\t".join(f"c_{name} {written}" for name, written in versions[0]["columns"].items())]
    lines += [f"{c}\t{agreed([v['answers'][c] for v in versions])}" for c in versions[0]["answers"]]
    recorded = SQL / "functions" / "testdata" / f"{options.dialect}.tsv.gz"
    recorded.write_bytes(gzip.compress(("\n".join(lines) + "\n").encode(), mtime=0))


if __name__ == "__main__":
    main()
