#!/usr/bin/env python3
"""Time the ship workload with light culling and the shadow cache on and off, and print the ratios of one run."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
from typing import Any

PLAIN = ("antialias=off", "tonemap=aces", "ambient=0.1")
# The walk covers the camera's whole loop. The corridor's five rooms show the most lights at once.
VIEWS = {
    "walk": ("--fps", "2"),
    "corridor": ("--eye", "0.3,1.6,2.2", "--target", "0,1.4,-24", "--fov", "60"),
}
MODES = {
    "all on": (),
    "cache off": ("shadow_cache=off",),
    "both off": ("shadow_cache=off", "light_culling=off"),
}


def bench(args: argparse.Namespace, scene: str, view: str, mode: str) -> Any:
    settings = [f"--set={setting}" for setting in (*PLAIN, *MODES[mode])]
    length = ("--frames", str(args.frames), "--warmup", "3", "--size", args.size)
    command = (args.program, "bench", scene, "--json", "--backend", args.backend, *length, *VIEWS[view], *settings)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        figures = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return json.loads(figures) | {"peak_mb": usage.ru_maxrss / 1024}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ship", help="the ship workload")
    parser.add_argument("large", help="the same, written with --scale 10")
    parser.add_argument("--program", default="target/release/stagelight")
    parser.add_argument("--backend", default="vulkan")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--frames", type=int, default=16)
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, which a busy machine disturbs less")
    args = parser.parse_args()
    for view in VIEWS:
        runs = {mode: bench(args, args.ship, view, mode) for mode in MODES}
        runs["ten times the rooms"] = bench(args, args.large, view, "all on")
        times = {name: run["process_cpu_ms"] if args.cpu else run["frame_ms"]["median"] for name, run in runs.items()}
        for name, run in runs.items():
            counts = f"lights {run['lights']}, {run['shadow_views_drawn']} faces, {run['triangles']:.0f} triangles"
            print(f"{view}, {name}: {times[name]:.2f} ms, {run['peak_mb']:.0f} MB; {counts}")
        print(
            f"{view}: culling {times['both off'] / times['cache off']:.1f}x, "
            f"culling and cache {times['both off'] / times['all on']:.1f}x, "
            f"ten times the rooms {times['ten times the rooms'] / times['all on']:.2f}x the time"
        )


if __name__ == "__main__":
    main()
