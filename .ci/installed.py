"""The main job, as someone who has only installed the wheel would run it."""

import json
import subprocess
import sys
from fractions import Fraction
from importlib.metadata import files
from pathlib import Path

import breadful as bf

assert Path(bf.__file__).is_relative_to(sys.prefix), bf.__file__
installed = {path.parts[0] for path in files("breadful") if path.suffix == ".py"}
assert installed == {"breadful"}, installed
for name in bf.__all__:
    getattr(bf, name)

command = str(Path(sys.executable).with_name("breadful"))
printed = subprocess.check_output([command, "solve", "princess_bread", "tell=1/3", "--json"])
assert json.loads(printed)["values"] == ["2/5", "3/5"]
baker = bf.solve("meet_your_baker(max_rounds=1)")
assert (baker.values[0], baker.nash_conv) == (Fraction(5, 16), 0)
assert bf.solve("leduc_poker", method="cfr+", target=1e-3).converged
print("The installed wheel works.")
