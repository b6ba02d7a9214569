"""Draws every picture of the README and the manual: pictures.py BUILD, the folder of the program and its examples."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

PICTURES = Path(__file__).resolve().parents[2] / "docs/pictures"
LOW = "--size 720x405 --set quality=low"
# What `stagelight render` draws.
RENDERS = {
    "arena": "demo:arena --size 1920x1080",
    "ship": "demo:ship --size 960x540",
    "town": "demo:town --size 960x540",
    "lights": f"demo:ship {LOW} --set view=lights",
    "storm": f"demo:town {LOW} --set mood=storm",
    "evil": f"demo:town {LOW} --set mood=evil",
    "wireframe": f"demo:town {LOW} --set view=wireframe",
    "overdraw": f"demo:town {LOW} --set view=overdraw",
}
EXAMPLES = ["gallery", "glade", "campfire", "sunlit_room", "open_world 12 18.1 0"]
# Pictures that stand side by side.
ROWS = {
    "moods": ["storm", "evil"],
    "debug-views": ["wireframe", "overdraw"],
    "time-of-day": ["open-world-18.1", "open-world-0"],
    "open-world": ["open-world-12"],
    **{name: [name] for name in ["arena", "ship", "town", "lights", "glade", "campfire", "room-low", "room-high"]},
}
# Where the detail is too fine for the whole picture to show it: left, top, right and bottom.
CROPS = {"anti-aliasing": (60, 100, 180, 180)}
WIDEST, GAP = 1920, 4


def row(folder: Path, name: str, parts: list[str]) -> Image.Image:
    pictures = [Image.open(folder / f"{part}.png").convert("RGB") for part in parts]
    width, height = pictures[0].size
    if name in CROPS:
        pictures = [it.crop(CROPS[name]).resize((width, height), Image.Resampling.NEAREST) for it in pictures]
    whole = Image.new("RGB", ((width + GAP) * len(parts) - GAP, height), "white")
    for index, picture in enumerate(pictures):
        whole.paste(picture, ((width + GAP) * index, 0))
    whole.thumbnail((WIDEST if name == "arena" else WIDEST // 2 + GAP, height))
    return whole


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, words in RENDERS.items():
            subprocess.run([build / "stagelight", "render", *words.split(), "-o", f"{name}.png"], cwd=folder, check=True)
        for example, *words_after in map(str.split, EXAMPLES):
            subprocess.run([build / "examples" / example, *words_after], cwd=folder, check=True)
        pairs = [path.name.removesuffix("-with.png") for path in folder.glob("*-with.png")]
        for name, parts in (ROWS | {name: [f"{name}-without", f"{name}-with"] for name in pairs}).items():
            row(folder, name, parts).save(PICTURES / f"{name}.jpg", quality=88, subsampling=0, optimize=True)


if __name__ == "__main__":
    main()
