"""Installed fonts for labels in scripts that Matplotlib's own font lacks, such as Chinese."""

import logging
from contextlib import suppress
from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

log = logging.getLogger("rheumrisk")


def add_fallback_fonts(figure: Figure) -> None:
    """Give each text that needs them the installed fonts that have its characters."""
    for text in figure.findobj(Text):
        if text.get_text().isascii():
            continue
        own = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
        lacking = {each for each in text.get_text() if each.isprintable() and not _has(own, each)}
        if families := sorted({name for each in lacking if (name := _family_with(each))}):
            text.set_fontfamily([*text.get_fontfamily(), *families])


def _has(font: FT2Font, character: str) -> bool:
    return bool(font.get_char_index(ord(character)))


@cache
def _family_with(character: str) -> str | None:
    for path in _installed():
        font = _opened(path)
        if font and _has(font, character):
            return _registered(path)
    log.warning(
        "No installed font has '%s', so the figures show a box for it. Install one, such as Noto "
        "Sans for its script (on Debian, fonts-noto-cjk or fonts-noto-core), and delete figures/.",
        character,
    )
    return None


@cache
def _installed() -> list[str]:
    """Plain sans-serif faces first. Matplotlib's own list would lack a font installed after it."""

    def preference(path: str) -> tuple[bool, bool, str]:
        name = Path(path).stem.lower()
        return "sans" not in name, any(each in name for each in ("bold", "italic", "mono")), name

    return sorted(font_manager.findSystemFonts(), key=preference)


def _opened(path: str) -> FT2Font | None:
    # Some installed fonts are bitmaps, or in a format that FreeType cannot scale.
    with suppress(RuntimeError, OSError):
        font = font_manager.get_font(path)
        return font if font.scalable else None
    return None


@cache
def _registered(path: str) -> str:
    font_manager.fontManager.addfont(path)
    return font_manager.get_font(path).family_name
