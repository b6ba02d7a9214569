"""Frame times as an SVG of paired bars."""

from __future__ import annotations

from html import escape

WIDTH, LEFT, LONGEST, BAR = 760, 130, 480, 17
COLORS = {"Stagelight": "#d9730d", "Bevy": "#8d96a0"}


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def chart(groups: dict[str, dict[str, tuple[float, float]]]) -> str:
    """Each group has a title and, by scene, our milliseconds and Bevy's. Each pair of bars has its own scale."""
    parts, y = [], 10
    for title, scenes in groups.items():
        y += 22
        parts.append(text(16, y, title, 'font-size="15" font-weight="bold"'))
        y += 12
        for scene, times in scenes.items():
            parts.append(text(16, y + BAR + 5, scene))
            parts.append(text(LEFT - 10, y + BAR + 5, f"{times[1] / times[0]:.1f}x", 'text-anchor="end" font-weight="bold"'))
            for (name, color), time in zip(COLORS.items(), times):
                length = LONGEST * time / max(times)
                parts.append(f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="{BAR - 2}" fill="{color}"/>')
                figure = f"{time:,.0f}" if time >= 100 else f"{time:.3g}"
                parts.append(text(LEFT + length + 6, y + BAR - 5, f"{name}, {figure} ms"))
                y += BAR
            y += 10
    parts.append(text(16, y + 14, "Median frame at 1280x720; shorter is better. Each pair has its own scale.", 'fill="#57606a"'))
    size = f'width="{WIDTH}" height="{y + 28}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="#1f2328">'
    return "\n".join([opening, f'<rect {size} fill="#fff"/>', *parts, "</svg>\n"])
