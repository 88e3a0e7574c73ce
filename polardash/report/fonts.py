"""The bundled fonts, for files that are read or painted away from the dashboard."""

import base64
import html
import os
import re
from pathlib import Path

from polardash.resources import ASSETS

_FACE = re.compile(
    r'@font-face \{[^}]*?url\("(fonts/[^"]+)"\)[^}]*?(?:unicode-range: ([^;]+);)? \}'
)


def with_fonts(css: str, text: str) -> str:
    """The style sheet with its fonts inside it, less those of scripts that the text lacks."""
    letters = {ord(letter) for letter in set(text)}

    def embedded(face: re.Match[str]) -> str:
        ranges = re.findall(r"U\+(\w+)-(\w+)", face[2] or "U+0-10FFFF")
        if not any(int(low, 16) <= one <= int(high, 16) for low, high in ranges for one in letters):
            return ""
        font = base64.b64encode((ASSETS / face[1]).read_bytes()).decode()
        return face[0].replace(face[1], f"data:font/{Path(face[1]).suffix[1:]};base64,{font}")

    return _FACE.sub(embedded, css)


def font_configuration(folder: Path) -> dict[str, str]:
    """The environment in which Chrome on Linux also finds the bundled scripts.

    Plotly paints with the system's fonts alone, and a server often has few. macOS and Windows
    come with these scripts, and ignore the variable. Chrome takes no compressed font as a
    system font, so these files are plain OpenType.
    """
    usual = os.environ.get("FONTCONFIG_FILE", "/etc/fonts/fonts.conf")
    path = folder / "fonts.conf"
    path.write_text(
        f'<fontconfig><include ignore_missing="yes">{html.escape(usual)}</include>'
        f"<dir>{html.escape(str(ASSETS / 'fonts' / 'scripts'))}</dir></fontconfig>",
        "utf-8",
    )
    return {"FONTCONFIG_FILE": str(path)}
