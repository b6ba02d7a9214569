#!/usr/bin/env python3
"""Check that all that goes into the libraries and the program, on any platform, may ship in a closed-source game."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

PERMISSIVE = {"0BSD", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "CC0-1.0", "ISC", "MIT"}
PERMISSIVE |= {"Unicode-3.0", "Unlicense", "Zlib"}


def is_permissive(expression: str) -> bool:
    """Whether an SPDX expression can be met with permissive licences alone. Old crates write OR as a slash."""
    while group := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(group[0], "MIT" if is_permissive(group[1]) else "other")
    choices = re.split(r" OR |/", expression)
    return any(all(name.strip() in PERMISSIVE for name in choice.split(" AND ")) for choice in choices)


def main() -> None:
    command = "cargo tree --locked --workspace --all-features --target all --edges normal,build --prefix none"
    root = Path(__file__).resolve().parent.parent
    tree = subprocess.check_output([*command.split(), "--format", "{l}|{p}"], cwd=root, text=True)
    crates = {tuple(line.removesuffix(" (*)").split("|")) for line in tree.splitlines() if line}
    refused = sorted(f"{crate}: {licence or 'no licence'}" for licence, crate in crates if not is_permissive(licence))
    if refused:
        raise SystemExit("\n".join(["These dependencies have no permissive licence:", *refused]))
    print(f"All {len(crates)} crates have a permissive licence")


if __name__ == "__main__":
    main()
