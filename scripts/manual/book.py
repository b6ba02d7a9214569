"""Builds the manual as a site that can be searched, with mdBook: book.py SCRATCH OUT.

The README's table of pages is its table of contents.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LINK = re.compile(r"(?<!!)\[([^\]\n]+)\]\(([^)#\s]+)(#[^)]*)?\)")
SETTINGS = """\
[book]
title = "Stagelight"

[build]
create-missing = false

[output.html]
no-section-label = true
playground.runnable = false
print.enable = false
"""


def in_book(page: Path) -> Path:
    """mdBook gives a README this name, but does not change the links to it."""
    return page.with_name("index.md") if page.name == "README.md" else page


def relinked(page: Path, pages: set[Path]) -> str:
    """A page's text. A link to a file that is no page becomes that file's path."""

    def link(found: re.Match[str]) -> str:
        target = Path(os.path.normpath(page.parent / found[2]))
        if "://" in found[2]:
            return found[0]
        if target in pages:
            return f"[{found[1]}]({in_book(Path(found[2]))}{found[3] or ''})"
        return f"{found[1]} (`{target}`)"

    parts = (ROOT / page).read_text(encoding="utf-8").split("\n```")
    parts[::2] = [LINK.sub(link, prose) for prose in parts[::2]]
    return "\n```".join(parts)


def main() -> None:
    scratch, out = (Path(argument).resolve() for argument in sys.argv[1:])
    table = (ROOT / "README.md").read_text(encoding="utf-8").partition("## Manual")[2]
    summary, pages = ["[Stagelight](index.md)"], {Path("README.md")}
    for row in (line for line in table.splitlines() if line.startswith("|") and LINK.search(line)):
        summary.append(f"\n# {row.split('|')[1].strip()}\n")
        for title, path, _ in LINK.findall(row):
            summary.append(f"- [{title[0].upper()}{title[1:]}]({in_book(Path(path))})")
            pages.add(Path(path))
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(ROOT / "docs/pictures", scratch / "src/docs/pictures")
    for page in pages:
        copy = scratch / "src" / in_book(page)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(relinked(page, pages), encoding="utf-8")
    (scratch / "src/SUMMARY.md").write_text("\n".join(summary) + "\n", encoding="utf-8")
    (scratch / "book.toml").write_text(SETTINGS, encoding="utf-8")
    subprocess.run(["mdbook", "build", "--dest-dir", out, scratch], check=True)


if __name__ == "__main__":
    main()
