"""The screen as a picture."""

import html
import re

from rich.cells import cell_len


def aligned_svg(svg: str) -> str:
    """Rich sizes SVG text by its characters, which squeezes Chinese and stretches μ̂."""

    def resize(found: re.Match[str]) -> str:
        text = html.unescape(found[3])
        length = float(found[1]) * cell_len(text) / max(1, len(text))
        return f'textLength="{length:g}"{found[2]}>{found[3]}<'

    # The fonts would be fetched from the web.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    return re.sub(r'textLength="([\d.]+)"([^>]*)>([^<]*)<', resize, svg)
