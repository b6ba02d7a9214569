#!/usr/bin/env python3
"""Check that docs/public-api.txt lists the Rust API that the manual shows, or bring it up to date."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
from pathlib import Path

from listing import FACADE, Listing
from manual import shown_lines, shown_words

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
LISTING = ROOT / "docs/public-api.txt"
HEADING = "# What the manual shows of the crate stagelight, by its path there. docs/stability.md says how to keep this file."
CRATES = (FACADE, *(f"{FACADE}-{part}" for part in ("assets", "core", "features", "graph", "scene")))


def cargo(*arguments: str) -> str:
    command = (os.environ.get("CARGO", "cargo"), *arguments, "--locked")
    environment = os.environ | {"RUSTDOC": str(HERE / "rustdoc-json")}
    return subprocess.run(command, cwd=ROOT, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def present_api() -> list[str]:
    # The whole workspace, so that every feature is on and the dependencies are those that are already checked.
    cargo("doc", "--quiet", "--no-deps", "--lib", "--workspace")
    metadata = json.loads(cargo("metadata", "--no-deps", "--format-version=1"))
    folder = Path(metadata["target_directory"]) / "doc"
    listing = Listing([folder / f"{crate.replace('-', '_')}.json" for crate in CRATES])
    features = next(package["features"] for package in metadata["packages"] if package["name"] == FACADE)
    lines = [HEADING, "", *(f"feature {name}" for name in sorted(features)), "", *listing.lines()]
    if listing.unreachable:
        raise SystemExit("\n  ".join(["Export these, or hide what names them:", *sorted(listing.unreachable)]))
    return lines


def promises(lines: list[str]) -> set[str]:
    """A type's traits share a line, but each is a promise of its own."""
    found = set()
    for line in filter(None, lines):
        head, _, traits = line.partition(": ")
        found |= {f"{head}: {trait}" for trait in traits.split("; ")} if line.startswith("impl ") else {line}
    return found - {HEADING}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="add what is new to the listing")
    parser.add_argument("--allow-breaks", action="store_true", help="also accept breaks, which CHANGELOG.md must list")
    args = parser.parse_args()
    whole = present_api()
    lines = shown_lines(whole, shown_words(ROOT))
    promised = promises(LISTING.read_text().splitlines())
    broken, new = sorted(promised - promises(whole)), sorted(promises(lines) - promised)
    if args.update and (args.allow_breaks or not broken):
        LISTING.write_text("\n".join(lines) + "\n")
        print(f"{len(new)} added, {len(broken)} removed")
        return
    for line in [*(f"- {line}" for line in broken), *(f"+ {line}" for line in new)]:
        print(line)
    if broken:
        raise SystemExit("What is marked - has left the public API or changed, which breaks its users.")
    if new:
        raise SystemExit("The manual shows more than the listing. If that is meant, run scripts/public_api/main.py --update")


if __name__ == "__main__":
    main()
