#!/usr/bin/env python3
"""Time Stagelight and Bevy on the same glTF files, and print the tables of docs/performance.md.

A shared machine can double a time from one run to the next, so the two take turns and each keeps its best round.
The exit status is 1 if a floor is missed. scripts/compare builds both programs and then runs this.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chart import chart
from scenes import FOX_HELP

# The least that Bevy's time over ours may be. On software Vulkan, Bevy draws no frame of `paints` in 150 s.
FLOORS = {
    "noop": {"props": 15, "crowd": 15, "ship": 250, "swarm": 8, "foxes": 20, "paints": 10, "lamps": 50, "glass": 6},
    "vulkan": {"props": 6, "crowd": 5, "ship": 25, "swarm": 4, "foxes": 4, "lamps": 10, "glass": 5},
}
# The most that ten times the objects may cost, in CPU time and in memory.
MOST_GROWTH = 12
TITLES = {"noop": "CPU alone", "vulkan": "Whole frame on Vulkan"}
TABLES = [*TITLES, "growth", "medium"]
# The fastest settings found for Bevy that keep its picture right.
CASCADE = "--shadow-near 35 --shadow-distance 85"
BEVY = {
    "noop": {
        "props": f"--noop {CASCADE} --gpu-cull",
        "crowd": "--noop",
        "ship": "--noop --point-shadow-size 256",
        "swarm": "--noop",
        "foxes": "--noop --gpu-cull --threads 2",
        "paints": "--noop --gpu-cull",
        "lamps": "--noop --point-shadow-size 128",
        "glass": "--noop",
    },
    "vulkan": {"props": CASCADE, "ship": "--point-shadow-size 256 --occlusion", "lamps": "--point-shadow-size 128"},
}
# These match Bevy's picture. All else is at its default.
OURS = "--json --set tonemap=aces --set ambient=0.1 --set exposure=1"
LOW, MEDIUM = "--set quality=low --set antialias=off", "--set quality=medium"
# What Bevy adds to match our `medium`, and the least that its time over ours may then be.
BEVY_MEDIUM, MEDIUM_FLOOR = "--ssao --taa", 3


@dataclass
class Run:
    median_ms: float
    p99_ms: float
    first_frame_s: float
    peak_mb: float
    adapter: str


def measure(*command: str) -> tuple[Any, float]:
    """What the program prints, and its peak resident memory in MB."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        printed = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return json.loads(printed), usage.ru_maxrss / 1024


def length(scene: Path, backend: str) -> str:
    if backend == "vulkan":
        return "--frames 12 --warmup 3"
    return f"--frames {480 if scene.stem in ('props', 'crowd', 'ship') else 120} --warmup 30"


def run_ours(program: str, scene: Path, backend: str, preset: str = LOW) -> Run:
    options = f"{length(scene, backend)} {OURS} {preset}".split()
    found, peak = measure(program, "bench", str(scene), "--backend", backend, *options)
    return Run(found["frame_ms"]["median"], found["frame_ms"]["p99"], found["first_frame_s"], peak, found["adapter"])


def run_bevy(program: str, scene: Path, backend: str, more: str = "") -> Run:
    options = f"{length(scene, backend)} {BEVY[backend].get(scene.stem, '')} {more}".split()
    found, peak = measure(program, str(scene), *options)
    return Run(found["wall_ms_median"], found["wall_ms_p99"], found["first_frame_s"], peak, found["adapter"])


def best(runs: list[Run]) -> Run:
    """The round with the least median, with the least time to a first frame and the least memory of any round."""
    run = min(runs, key=lambda run: run.median_ms)
    first, peak = min(run.first_frame_s for run in runs), min(run.peak_mb for run in runs)
    return Run(run.median_ms, run.p99_ms, first, peak, run.adapter)


def write_scene(name: str, folder: Path, args: argparse.Namespace, scale: int = 1) -> Path:
    file = folder / str(scale) / f"{name}.glb"
    file.parent.mkdir(exist_ok=True)
    options = [f"--seed={args.seed}", f"--scale={scale}", *([f"--fox={args.fox}"] if args.fox else [])]
    # In another process, since a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, "-B", Path(__file__).with_name("scenes.py"), name, file, *options], check=True)
    return file


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def compare(args: argparse.Namespace, backend: str, scenes: list[Path]) -> dict[str, tuple[float, float]]:
    """Prints one table, and returns each scene's median frame in ms: ours, and Bevy's."""
    times: dict[str, tuple[float, float]] = {}
    for scene in scenes:
        rounds = [(run_ours(args.ours, scene, backend), run_bevy(args.bevy, scene, backend)) for _ in range(args.rounds)]
        ours, bevy = (best(list(side)) for side in zip(*rounds))
        if not times:
            columns = "Ours, ms", "Bevy, ms", "Ratio", "Our p99, ms", "Memory, MiB", "Bevy's", "First frame, s", "Bevy's"
            heading(f"{TITLES[backend]}: {ours.adapter}", "Scene", *columns)
        times[scene.stem] = ours.median_ms, bevy.median_ms
        speed = f"{ours.median_ms:.3g}", f"{bevy.median_ms:.4g}", f"{bevy.median_ms / ours.median_ms:.1f}x", f"{ours.p99_ms:.3g}"
        memory, start = [f"{it.peak_mb:.0f}" for it in (ours, bevy)], [f"{it.first_frame_s:.2f}" for it in (ours, bevy)]
        row(f"`{scene.stem}`", *speed, *memory, *start)
    return times


def report_growth(args: argparse.Namespace, scenes: list[Path], folder: Path) -> list[str]:
    """Returns the scenes that grow too fast."""
    missed = []
    heading("Ten times the objects, on the CPU alone", "Scene", "Time", "Memory")
    for small in scenes:
        pair = small, write_scene(small.stem, folder, args, scale=10)
        rounds = [[run_ours(args.ours, scene, "noop") for scene in pair] for _ in range(args.rounds)]
        one, ten = (best(list(side)) for side in zip(*rounds))
        growth = ten.median_ms / one.median_ms, ten.peak_mb / one.peak_mb
        row(f"`{small.stem}`", *(f"{factor:.1f}x" for factor in growth))
        missed += [f"ten times `{small.stem}`"] * (max(growth) > MOST_GROWTH)
    return missed


def report_medium(args: argparse.Namespace, scenes: list[Path]) -> list[str]:
    """Returns the scenes that miss the floor."""
    missed = []
    heading("At `medium`", "Scene", "Ours, ms", "Bevy with SSAO and TAA, ms", "Ratio")
    for scene in (scene for scene in scenes if scene.stem in ("props", "ship")):
        turns = range(args.rounds)
        rounds = [(run_ours(args.ours, scene, "vulkan", MEDIUM), run_bevy(args.bevy, scene, "vulkan", BEVY_MEDIUM)) for _ in turns]
        ours, bevy = (best(list(side)).median_ms for side in zip(*rounds))
        row(f"`{scene.stem}`", f"{ours:.3g}", f"{bevy:.4g}", f"{bevy / ours:.1f}x")
        missed += [f"`{scene.stem}` at medium"] * (bevy < MEDIUM_FLOOR * ours)
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--table", choices=TABLES, action="append", help="default: all")
    parser.add_argument("--scene", choices=FLOORS["noop"], action="append", help="default: all")
    parser.add_argument("--fox", type=Path, help=FOX_HELP)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ours", default="target/release/stagelight")
    parser.add_argument("--bevy", default="target/bevy/release/peer")
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    args = parser.parse_args()
    names = args.scene or [name for name in FLOORS["noop"] if name != "foxes" or args.fox]
    if not args.scene and not args.fox:
        print(f"Leaving out `foxes`. Give --fox: {FOX_HELP}.")
    missed, groups = [], {}
    with tempfile.TemporaryDirectory() as folder:
        scenes = [write_scene(name, Path(folder), args) for name in names]
        for table in args.table or TABLES:
            if table == "growth":
                missed += report_growth(args, scenes, Path(folder))
            elif table == "medium":
                missed += report_medium(args, scenes)
            else:
                floors = FLOORS[table]
                times = groups[TITLES[table]] = compare(args, table, [scene for scene in scenes if scene.stem in floors])
                missed += [f"`{name}` on {table}" for name, (ours, bevy) in times.items() if bevy < floors[name] * ours]
    if args.chart:
        args.chart.write_text(chart(groups), encoding="utf-8")
    print("\nMissed: " + "; ".join(missed) if missed else "\nEvery floor is met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
