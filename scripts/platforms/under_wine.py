"""The checks of scripts/windows: under_wine.py WINDOWS_BUILD LINUX_BUILD FOLDER, under a display."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
# The share of pixels that may differ from Linux's by over 8 of 255.
MOST_DIFFERING = 0.005
SMALL = ["--size", "480x270", "--set", "quality=low"]
PROFILES = {"vertex": "vs_6_0", "fragment": "ps_6_0", "compute": "cs_6_0"}


def run(*command: str | Path, folder: Path, text: str | None = None) -> str:
    done = subprocess.run(command, cwd=folder, input=text, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def compare(what: str, picture: Path, reference: Path) -> None:
    ours, theirs = (np.asarray(Image.open(path).convert("RGB"), dtype=int) for path in (picture, reference))
    share = float((np.abs(ours - theirs).max(axis=2) > 8).mean())
    print(f"{what}: {share:.3%} of pixels differ")
    if share > MOST_DIFFERING or theirs.std() < 5:
        raise SystemExit(f"{picture} does not match {reference}")


def check_demos(windows: Path, linux: Path, folder: Path) -> None:
    for backend in ["vulkan", "gl"]:
        for demo in ["arena", "ship", "town"]:
            arguments = ["render", f"demo:{demo}", "--backend", backend, *SMALL, "-o"]
            ours, theirs = f"{demo}-{backend}.png", f"{demo}-{backend}-linux.png"
            run("wine", windows / "stagelight.exe", *arguments, ours, folder=folder)
            run(linux / "stagelight", *arguments, theirs, folder=folder)
            compare(f"The {demo} on {backend}", folder / ours, folder / theirs)


def check_paths(windows: Path, linux: Path, folder: Path) -> None:
    """A model, a pipeline from `new` and the picture, on a drive of their own and under awkward names."""
    drive, program = folder / "drive", ["wine", str(windows / "stagelight.exe")]
    (drive / "Mes modèles" / "Größe 1").mkdir(parents=True)
    shutil.copy(ROOT / "examples/scene.gltf", drive / "Mes modèles" / "Größe 1" / "scène 日本.gltf")
    letter = windows.parents[1] / "wine/dosdevices/g:"
    letter.unlink(missing_ok=True)
    letter.symlink_to(drive)
    look = r"G:\Mes modèles\aspect é"
    run(*program, "new", look, folder=folder)
    run(*program, "check", rf"{look}\forward.pipeline.xml", "--deny-warnings", folder=folder)
    run(linux / "stagelight", "render", ROOT / "examples/scene.gltf", *SMALL, "-o", "model.png", folder=folder)
    for index, model in enumerate([r"G:\Mes modèles\Größe 1\scène 日本.gltf", "g:/MES MODÈLES/Größe 1/scène 日本.GLTF"]):
        output = ["-o", rf"G:\Mes modèles\été {index}.png", "--pipeline", rf"{look}\forward.pipeline.xml"]
        run(*program, "render", model, "--backend", "vulkan", *SMALL, *output, folder=folder)
        compare(model, drive / "Mes modèles" / f"été {index}.png", folder / "model.png")


def check_c_library(windows: Path, linux: Path, folder: Path) -> None:
    source = ROOT / "crates/stagelight-capi"
    (folder / "c").mkdir()
    (folder / "c/libstagelight.so.1").symlink_to(linux / "libstagelight_capi.so")
    link = ["-L.", "-l:libstagelight.so.1", "-lm", "-Wl,-rpath,$ORIGIN"]
    run("cc", "-I", source / "include", source / "examples/headless.c", *link, "-o", "headless", folder=folder / "c")
    run(folder / "c/headless", folder=folder / "c")
    run("wine", windows / "headless.exe", folder=folder)
    compare("The C library", folder / "headless.png", folder / "c/headless.png")


def check_window(windows: Path, folder: Path) -> None:
    """At 150%, a window of 400x240 logical pixels has 600x360 real ones."""
    scaling = ["wine", "reg", "add", r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/t", "REG_DWORD", "/f", "/d"]
    run(*scaling, "144", folder=folder)
    run("wineserver", "--wait", folder=folder)
    view = ["view", str(ROOT / "examples/scene.gltf"), "--backend", "vulkan", "--size", "400x240"]
    with subprocess.Popen(["wine", windows / "stagelight.exe", *view], cwd=folder) as program:
        try:
            window = run("timeout", "120", "xdotool", "search", "--sync", "--onlyvisible", "--name", "Stagelight", folder=folder)
            time.sleep(10)
            geometry = run("xdotool", "getwindowgeometry", window.split()[0], folder=folder)
            is_running = program.poll() is None
        finally:
            program.kill()
            run(*scaling, "96", folder=folder)
    print(f"A window of 400x240 at 150%: {geometry.split()[-1]}")
    if not is_running or "600x360" not in geometry:
        raise SystemExit("The window has closed, or is not 600x360")


def check_shaders(windows: Path, linux: Path, folder: Path) -> None:
    run(linux / "examples/export_shaders", "shaders", ROOT / "examples/scene.gltf", folder=folder)
    # The renderer's own compute shaders are not linked, and so not exported.
    (folder / "shaders/kernels").mkdir()
    for kernel in (ROOT / "crates/stagelight-core/src").rglob("*.wgsl"):
        # The frame report's shader is made for each type of texel.
        (folder / "shaders/kernels" / kernel.name).write_text(kernel.read_text().replace("SCALAR", "f32"))
    distinct = {path.read_text(): path for path in sorted((folder / "shaders").glob("*/*.wgsl"))}
    jobs = []
    for text, path in distinct.items():
        hlsl, metal = path.with_suffix(".hlsl"), path.with_suffix(".metal")
        run("naga", "--shader-model", "60", "--metal-version", "2.3", path, hlsl, metal, folder=folder)
        for stage, name in re.findall(r"@(vertex|fragment|compute)\b[^{}]*?\bfn\s+(\w+)", text):
            # naga changes names that HLSL might take for its own.
            written = re.findall(rf"\b({re.sub('_+', '_', name).strip('_')}_?)\(", hlsl.read_text())[-1]
            jobs.append(f"{PROFILES[stage]} {written} {hlsl.relative_to(folder)}\n")
    compiled = run("wine", windows / "dxc.exe", folder=folder, text="".join(jobs)).strip()
    print(f"{len(distinct)} shaders were translated to Metal and HLSL. Of their {len(jobs)} stages, DXC says: {compiled}")
    if not jobs or compiled != f"{len(jobs)} compiled":
        raise SystemExit("DXC did not compile them all")


def main() -> None:
    windows, linux, folder = (Path(argument).resolve() for argument in sys.argv[1:])
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    run("wineboot", "--init", folder=folder)
    check_paths(windows, linux, folder)
    check_c_library(windows, linux, folder)
    check_window(windows, folder)
    check_demos(windows, linux, folder)
    check_shaders(windows, linux, folder)


if __name__ == "__main__":
    main()
