#!/usr/bin/env python3
"""Write a benchmark scene as plain glTF, with one camera and one looping animation, so that any renderer can draw it."""

from __future__ import annotations

import argparse
import random
from collections.abc import Callable
from pathlib import Path

import stress
import workloads
from glb import Glb

GENERATED: dict[str, Callable[[random.Random, float], Glb]] = {
    "props": workloads.props,
    "crowd": workloads.crowd,
    "ship": workloads.ship,
    "swarm": stress.swarm,
    "paints": stress.paints,
    "lamps": stress.lamps,
    "glass": stress.glass,
}
FOX_HELP = "the folder Models/Fox/glTF of Khronos's glTF-Sample-Assets, which `foxes` needs"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=[*GENERATED, "foxes"])
    parser.add_argument("file", type=Path, help="the .glb to write")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of objects")
    parser.add_argument("--fox", type=Path, help=FOX_HELP)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    if args.name in GENERATED:
        GENERATED[args.name](rng, args.scale).save(args.file)
    elif args.fox:
        stress.foxes(rng, args.scale, args.fox).save(args.file)
    else:
        parser.error(f"give --fox: {FOX_HELP}")
