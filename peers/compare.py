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

# The least that Bevy's time over ours may be.
FLOORS = {"noop": {"props": 4, "crowd": 8, "ship": 100}, "vulkan": {"props": 3, "crowd": 2, "ship": 15}}
LENGTHS = {"noop": "--frames 480 --warmup 30", "vulkan": "--frames 12 --warmup 3"}
TITLES = {"noop": "CPU alone", "vulkan": "Whole frame on Vulkan"}
# The fastest settings found for Bevy that keep its picture right.
CASCADE = "--shadow-near 35 --shadow-distance 85"
BEVY = {
    "noop": {"props": f"--noop {CASCADE} --gpu-cull", "crowd": "--noop", "ship": "--noop --point-shadow-size 256"},
    "vulkan": {"props": CASCADE, "crowd": "", "ship": "--point-shadow-size 256 --occlusion"},
}
# These match Bevy's picture. All else is at its default.
OURS = "--json --set tonemap=aces --set ambient=0.1"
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


def run_ours(program: str, scene: Path, backend: str, preset: str = LOW) -> Run:
    options = f"{LENGTHS[backend]} {OURS} {preset}".split()
    found, peak = measure(program, "bench", str(scene), "--backend", backend, *options)
    return Run(found["frame_ms"]["median"], found["frame_ms"]["p99"], found["first_frame_s"], peak, found["adapter"])


def run_bevy(program: str, scene: Path, backend: str, more: str = "") -> Run:
    found, peak = measure(program, str(scene), *f"{LENGTHS[backend]} {BEVY[backend][scene.stem]} {more}".split())
    return Run(found["wall_ms_median"], found["wall_ms_p99"], found["first_frame_s"], peak, found["adapter"])


def best(runs: list[Run]) -> Run:
    """The round with the least median, with the least time to a first frame and the least memory of any round."""
    run = min(runs, key=lambda run: run.median_ms)
    first, peak = min(run.first_frame_s for run in runs), min(run.peak_mb for run in runs)
    return Run(run.median_ms, run.p99_ms, first, peak, run.adapter)


def write_scenes(folder: Path, *options: str) -> Path:
    # In another process, since a child's peak memory starts from its parent's.
    script = Path(__file__).with_name("workloads.py")
    subprocess.run([sys.executable, "-B", script, folder, *options], check=True, stdout=subprocess.DEVNULL)
    return folder


def report(backend: str, results: dict[str, tuple[Run, Run]]) -> list[str]:
    """Prints one table, and returns the floors that are missed."""
    missed = []
    print(f"\n{TITLES[backend]}: {results['props'][0].adapter}\n")
    print("| Scene | Ours, ms | Bevy, ms | Ratio | Floor | Our p99, ms | Memory, MB | Bevy's | First frame, s | Bevy's |")
    print("|---" * 10 + "|")
    for name, (ours, bevy) in results.items():
        ratio, floor = bevy.median_ms / ours.median_ms, FLOORS[backend][name]
        print(
            f"| `{name}` | {ours.median_ms:.3g} | {bevy.median_ms:.4g} | {ratio:.1f}x | {floor}x | {ours.p99_ms:.3g} "
            f"| {ours.peak_mb:.0f} | {bevy.peak_mb:.0f} | {ours.first_frame_s:.2f} | {bevy.first_frame_s:.2f} |"
        )
        met = {"time": ratio >= floor}
        if backend == "noop":
            met["99th percentile"] = ours.p99_ms <= 3 * ours.median_ms
        else:
            met["memory"] = ours.peak_mb <= bevy.peak_mb / 2
            met["first frame"] = ours.first_frame_s <= bevy.first_frame_s / 2
        missed += [f"{name} on {backend}: {what}" for what, holds in met.items() if not holds]
    return missed


def report_growth(program: str, small: Path, large: Path, rounds: int) -> list[str]:
    runs = [[run_ours(program, scene, "noop").median_ms for scene in (small, large)] for _ in range(rounds)]
    one, ten = map(min, zip(*runs))
    print(f"\nTen times the props cost {ten / one:.2f}x the CPU: {ten:.3g} ms against {one:.3g} (at most 1.5x).")
    return ["ten times the props"] if ten > 1.5 * one else []


def report_medium(ours: str, bevy: str, scenes: Path, rounds: int) -> list[str]:
    missed = []
    print("\n| `medium` | Ours, ms | Bevy with SSAO and TAA, ms | Ratio | Floor |\n" + "|---" * 5 + "|")
    for name in ("props", "ship"):
        scene = scenes / f"{name}.glb"
        runs = [(run_ours(ours, scene, "vulkan", MEDIUM), run_bevy(bevy, scene, "vulkan", BEVY_MEDIUM)) for _ in range(rounds)]
        own, theirs = (best(list(side)).median_ms for side in zip(*runs))
        print(f"| `{name}` | {own:.3g} | {theirs:.4g} | {theirs / own:.1f}x | {MEDIUM_FLOOR}x |")
        missed += [f"{name} at medium"] * (theirs < MEDIUM_FLOOR * own)
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--backend", choices=FLOORS, action="append", help="default: both")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ours", default="target/release/stagelight")
    parser.add_argument("--bevy", default="target/bevy/release/peer")
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    args = parser.parse_args()
    missed, groups = [], {}
    with tempfile.TemporaryDirectory() as folder:
        scenes = write_scenes(Path(folder), f"--seed={args.seed}")
        for backend in args.backend or FLOORS:
            results = {}
            for name in FLOORS[backend]:
                scene = scenes / f"{name}.glb"
                turns = range(args.rounds)
                rounds = [(run_ours(args.ours, scene, backend), run_bevy(args.bevy, scene, backend)) for _ in turns]
                results[name] = best([ours for ours, _ in rounds]), best([bevy for _, bevy in rounds])
            missed += report(backend, results)
            title = f"{TITLES[backend]}: {results['props'][0].adapter}"
            groups[title] = {name: (ours.median_ms, bevy.median_ms) for name, (ours, bevy) in results.items()}
            if backend == "noop":
                large = write_scenes(scenes / "large", f"--seed={args.seed}", "--only=props", "--scale=10")
                missed += report_growth(args.ours, scenes / "props.glb", large / "props.glb", args.rounds)
            else:
                missed += report_medium(args.ours, args.bevy, scenes, args.rounds)
    if args.chart:
        args.chart.write_text(chart(groups), encoding="utf-8")
    print("\nMissed: " + "; ".join(missed) if missed else "\nEvery floor is met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
