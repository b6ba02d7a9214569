#!/usr/bin/env python3
"""Make a folder that has `crates/` into a workspace like ours, with one more member, `pinned`.

That crate asks for every dependency of ours with every feature that we use. Any build that includes it therefore finds
them in the target folder of `cargo test --workspace`, and need not spend ten minutes on its own.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def dependencies() -> list[str]:
    metadata = subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version=1"], cwd=ROOT)
    wanted: dict[tuple[str, str, str], set[str]] = {}
    for package in json.loads(metadata)["packages"]:
        passed_on = [feature.partition("/") for features in package["features"].values() for feature in features]
        for one in filter(lambda one: "path" not in one, package["dependencies"]):
            table = "build-dependencies" if one["kind"] == "build" else "dependencies"
            table = f"target.'{one['target']}'.{table}" if one["target"] else table
            features = wanted.setdefault((table, one["name"], one["req"]), set())
            features.update(one["features"], ["default"] * one["uses_default_features"])
            features.update(feature for crate, _, feature in passed_on if crate == one["name"] and feature)
    return [
        f'[{table}.{name}]\nversion = "{version}"\ndefault-features = {json.dumps("default" in features)}\n'
        f"features = {json.dumps(sorted(features - {'default'}))}\n"
        for (table, name, version), features in wanted.items()
    ]


def main() -> None:
    folder = Path(sys.argv[1])
    (folder / "pinned/src").mkdir(parents=True, exist_ok=True)
    (folder / "pinned/src/lib.rs").write_text("")
    (folder / "pinned/Cargo.toml").write_text(
        "".join(['[package]\nname = "pinned"\nedition = "2024"\n', *dependencies()])
    )
    (folder / "Cargo.toml").write_text(
        (ROOT / "Cargo.toml").read_text().replace("members = [", 'members = ["pinned", ')
    )
    shutil.copy(ROOT / "Cargo.lock", folder)


if __name__ == "__main__":
    main()
