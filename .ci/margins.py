"""Compares the margins of random formulas over random signals with those that rtamt gives."""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import rtamt

TICKS = 20
SIGNALS = "abc"


def formula(dice: random.Random, depth: int) -> str:
    """Both languages spell it alike, but for the names of the signals."""
    if depth == 0:
        left, right = dice.sample(SIGNALS, 2)
        other = dice.choice([f"{{{right}}}", str(dice.randint(0, 9) + 0.25)])
        return f"({{{left}}} {dice.choice(['<', '<=', '>', '>='])} {other})"
    word = dice.choice(["and", "or", "not"])
    first = "" if word == "not" else formula(dice, depth - 1)
    return f"({first} {word} {formula(dice, dice.randrange(depth))})"


def robustness(text: str, values: dict[str, list[float]]) -> float:
    monitor = rtamt.StlDiscreteTimeSpecification()
    for name in SIGNALS:
        monitor.declare_var(name, "float")
    monitor.spec = text.format(**{name: name for name in SIGNALS})
    monitor.parse()
    return float(monitor.evaluate({"time": list(range(TICKS + 1)), **values})[0][1])


def check(binary: str, seed: int, folder: Path) -> int:
    """Returns how many passing entries were compared."""
    dice = random.Random(seed)
    values = {name: [dice.randint(0, 80) / 8 for _ in range(TICKS + 1)] for name in SIGNALS}
    entries, wanted = [], []
    for _ in range(20):
        form, text = dice.choice(["always", "never", "eventually"]), formula(dice, dice.randrange(4))
        first = dice.randrange(TICKS)
        last = min(TICKS, first + dice.randrange(6))
        stl = f"always[{first}:{last}](not {text})" if form == "never" else f"{form}[{first}:{last}]{text}"
        ours = text.format(**{name: f"probe.facts.{name}" for name in SIGNALS})
        entries.append(json.dumps({form: ours, "from": f"{first} ticks", "until": f"{last} ticks"}))
        wanted.append(robustness(stl, values))
    script = [
        {"at": f"{tick} ticks", "set": {"actor": "probe", "facts": {it: values[it][tick] for it in SIGNALS}}}
        for tick in range(TICKS + 1)
    ]
    actors = {"probe": {"position": [0, 0], "facts": dict.fromkeys(SIGNALS, 0)}}
    lines = ["expect:", *(f"  - {entry}" for entry in entries), f"duration: {TICKS} ticks"]
    file = folder / "signals.yaml"
    file.write_text("\n".join([*lines, f"actors: {json.dumps(actors)}", f"script: {json.dumps(script)}"]))
    command = [binary, "run", str(file), "--margins", "--format", "json"]
    [run] = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["scenarios"]
    found = {it["line"]: it["margin"] for it in run.get("margins", []) if it["kind"] == "amount"}
    failed = {it["line"] for it in run["failures"]}
    for line, (entry, expected) in enumerate(zip(entries, wanted), 2):
        is_right = abs(found[line] - expected) < 1e-9 if line in found else line in failed and expected <= 0
        if not is_right:
            sys.exit(f"seed {seed}: {entry} has {found.get(line)}, and rtamt gives {expected}\n{run['failures'][:1]}")
    return len(found)


with tempfile.TemporaryDirectory() as scratch:
    compared = sum(check(sys.argv[1], seed, Path(scratch)) for seed in range(30))
print(f"{compared} margins agree with rtamt")
sys.exit(compared < 100)
