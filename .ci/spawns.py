"""Has a body walk from each spawn point of the `dive` level to each other, on a bake and on its own navmesh.

Usage: spawns.py STAKEOUT FOLDER
"""

import itertools
import json
import pathlib
import subprocess
import sys
import tempfile

binary, folder = sys.argv[1], pathlib.Path(sys.argv[2]).resolve()
level = json.loads((folder / "level.json").read_text())
spawns = [spawn for key in level if key.endswith("SpawningPoints") for spawn in level[key]]
points = [spawn["position"] if isinstance(spawn, dict) else spawn for spawn in spawns]
walks = {f"body{number}": ends for number, ends in enumerate(itertools.permutations(points, 2))}
with tempfile.TemporaryDirectory() as scratch:
    for key, file in [("mesh", "level.glb"), ("navmesh", "navmesh.glb")]:
        scenario = {
            "duration": "60s",
            "world": {key: str(folder / file)},
            "actors": {name: {"position": start, "speed": 5} for name, (start, _) in walks.items()},
            "script": [{"at": "0s", "walk": {"actor": name, "to": goal}} for name, (_, goal) in walks.items()],
            # An item's point floats about a metre above the floor, and so does a body that starts there.
            "expect": [
                {"that": f"{name}.x ~= {x} +- 0.05 and {name}.z ~= {z} +- 0.05 and {name}.y ~= {y} +- 1.2"}
                for name, (_, (x, y, z)) in walks.items()
            ],
        }
        pathlib.Path(scratch, f"{key}.yaml").write_text(json.dumps(scenario, indent=1))
    sys.exit(subprocess.run([binary, "run", "--strict", scratch], check=False).returncode)
