#!/usr/bin/python3
"""Switches off each rule of the learner, and halves and doubles each tuned number, in turn.

Each variant runs bench/families.cpp on the same draws, and prints one row of a Markdown table: how
its scores and its time differ from the default's, and the family that lost most.
Needs g++, libeigen3-dev and libbenchmark-dev.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "ablate"

# Each rule is a function in a header of detail/, with what it returns at once when it is off.
RULES = {
    "pursuit": ("search/move_rounds.hpp", "try_pursuit", "false"),
    "births": ("moves/birth.hpp", "offer_birth", ""),
    "removals": ("moves/remove.hpp", "select", ""),
    "round parts": ("search/move_rounds.hpp", "force_round_parts", "false"),
    "near misses": ("search/move_rounds.hpp", "force_near_misses", "false"),
    "other structures": ("search/point_search.hpp", "try_other_shapes", "false"),
    "shrinkage": ("search/point_search.hpp", "regularize", ""),
    "fresh fits": ("search/point_search.hpp", "fit_afresh", ""),
    "isolation": ("em/penalty.hpp", "is_isolated", "false"),
    "patience": ("em/convergence.hpp", "is_exhausted", "false"),
    "rotated lattices": ("em/floor_estimator.hpp", "widen_to_lattice", ""),
    "uneven bins": ("em/floor_estimator.hpp", "add_uneven_bins", ""),
    "residue": ("em/floor_estimator.hpp", "is_residue", "false"),
    "effective size": ("sampling/effective_size.hpp", "estimate", "most"),
    "grids": ("sampling/effective_size.hpp", "relative_variance", "1"),
    "point masses": ("sampling/effective_size.hpp", "find_point_masses", "1e300"),
}

READ_VARIANT = """
#include <cstdlib>
#include <string>
inline double factor_of(const char* name) {
  const char* variant = std::getenv("VARIANT");
  return variant != nullptr && variant == std::string(name) ? std::atof(std::getenv("FACTOR")) : 1;
}
"""


class Result(NamedTuple):
    right: dict[str, float]
    held_out: dict[str, float]
    milliseconds: dict[str, float]


def write_headers() -> list[str]:
    """Copies the headers, makes them obey the environment, and returns the tuned numbers' names."""
    shutil.copytree(ROOT / "include", WORK / "include", dirs_exist_ok=True)
    detail = WORK / "include" / "fastgmm" / "detail"
    for rule, (header, function, value) in RULES.items():
        switch = f'if (static const bool off = factor_of("{rule}") == 0; off) return {value};'
        text, count = re.subn(rf"(\n *(static )?\w+ {function}\([^{{;]*{{)", rf"\1 {switch}",
                              (detail / header).read_text())
        if count != 1:
            raise SystemExit(f"{header} does not define {function} once")
        (detail / header).write_text(text)

    names, lines, group = [], [], ""
    tuning = detail / "search" / "tuning.hpp"
    for line in tuning.read_text().splitlines():
        if match := re.fullmatch(r"namespace (\w+) {", line):
            group = match[1]
        elif match := re.fullmatch(r"inline constexpr (\w+) (\w+) = (.*);", line):
            names.append(f"{group}::{match[2]}")
            line = f'inline const {match[1]} {match[2]} = ({match[3]}) * factor_of("{names[-1]}");'
        lines.append(line)
    tuning.write_text("\n".join(lines))
    (WORK / "variant.hpp").write_text(READ_VARIANT)
    return names


def run(command: list[str], variant: str, factor: float) -> Result:
    environment = {**os.environ, "VARIANT": variant, "FACTOR": str(factor)}
    output = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout
    rows = {row["name"].split("/iterations")[0]: row for row in json.loads(output)["benchmarks"]}
    return Result(*({name: row[key] for name, row in rows.items() if key in row}
                    for key in ("right", "held_out", "real_time")))


def changes(before: dict[str, float], after: dict[str, float], scale: float) -> str:
    """The mean change and the worst one, as two cells."""
    change = {name: scale * (after[name] - before[name]) for name in before} or {"": 0}
    worst = min(change, key=lambda name: change[name])
    loser = f"{change[worst]:+.2f} {worst}" if change[worst] < 0 else ""
    return f"{fmean(change.values()):+.2f} | {loser}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--draws", default="20", help="of each family")
    parser.add_argument("--variants", default="", help="a pattern for the rules and numbers")
    parser.add_argument("--families", default=".", help="a pattern for the families")
    parser.add_argument("--jobs", type=int, default=1, help="more than one makes the times rough")
    arguments = parser.parse_args()

    numbers = write_headers()
    program = str(WORK / "families")
    subprocess.run(["g++", "-std=c++17", "-O2", "-DNDEBUG", "-include", WORK / "variant.hpp",
                    "-I", WORK / "include", "-I", ROOT, "-isystem", "/usr/include/eigen3",
                    ROOT / "bench" / "families.cpp", "-lbenchmark", "-pthread", "-o", program],
                   check=True)
    command = [program, arguments.seed, arguments.draws, "--benchmark_format=json",
               f"--benchmark_filter={arguments.families}"]
    variants = [(rule, 0.0) for rule in RULES] + [(n, f) for n in numbers for f in (0.5, 2.0)]
    variants = [variant for variant in variants if re.search(arguments.variants, variant[0])]

    default = run(command, "", 1)
    print("| Variant | Right, in points of % | Worst | Held out, in nats | Worst | Time | Worst |")
    print("| --- " * 7 + "|")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = pool.map(lambda variant: run(command, *variant), variants)
        for (name, factor), result in zip(variants, results):
            ratios = {family: result.milliseconds[family] / time
                      for family, time in default.milliseconds.items()}
            slowest = max(ratios, key=lambda family: ratios[family])
            print(f"| {name} × {factor:g} | {changes(default.right, result.right, 100)} "
                  f"| {changes(default.held_out, result.held_out, 1)} "
                  f"| {geometric_mean(ratios.values()):.2f} | {ratios[slowest]:.1f} {slowest} |",
                  flush=True)


if __name__ == "__main__":
    main()
