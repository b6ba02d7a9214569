"""Pick from a listing the items that the manual shows, which are those that later releases keep."""

from __future__ import annotations

import re
from pathlib import Path

WORD = re.compile(r"[A-Za-z_]\w*")
CODE = re.compile(r"^```.*?^```|`[^`]+`", re.MULTILINE | re.DOTALL)
ITEM = re.compile(r"(?:const |unsafe )?(\w+) ([\w:]+?):?(?![\w:])")
TYPES = ("struct", "enum", "trait", "type")


def shown_words(root: Path) -> set[str]:
    """Every identifier in the code of the manual's pages and of the examples."""
    pages = [root / "README.md", *root.glob("docs/*.md"), *root.glob("examples/*.md")]
    pages.append(root / "crates/stagelight-graph/README.md")
    code = [found for page in pages for found in CODE.findall(page.read_text())]
    for crate in ("stagelight", "stagelight-graph"):
        code += [example.read_text() for example in root.glob(f"crates/{crate}/examples/**/*.rs")]
    return {word for text in code for word in WORD.findall(text)}


def shown_lines(lines: list[str], words: set[str]) -> list[str]:
    """An item is shown by its name. A member also needs its type to be, by name or in a signature that is shown."""
    items = {line: (found[1], found[2]) for line in lines if (found := ITEM.match(line))}
    types = {path for kind, path in items.values() if kind in TYPES}
    reached = {path for path in types if path.rpartition("::")[2] in words}

    def is_shown(kind: str, path: str) -> bool:
        owner, _, name = path.rpartition("::")
        if kind in (*TYPES, "impl") and path in types:
            return path in reached
        return kind in ("feature", "use") or (name in words and (owner in reached or owner not in types))

    while True:
        kept = {line for line, item in items.items() if is_shown(*item)}
        named = {path for line in kept for path in re.findall(r"\w+(?:::\w+)*", line)} & types
        if named <= reached:
            break
        reached |= named
    text = "\n".join(line for line in lines if line in kept or line not in items)
    return re.sub(r"\n{3,}", "\n\n", text).strip().splitlines()
