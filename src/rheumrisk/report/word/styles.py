"""An empty manuscript: its page, its plain styles, and the page numbers."""

from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Pt, RGBColor

FONT = "Times New Roman"
# Each style's size, whether it is bold, and the space before and after it, in points.
STYLES = {
    "Normal": (11, False, 0, 8),
    "Title": (18, True, 0, 12),
    "Heading 1": (14, True, 18, 6),
    "Heading 2": (12, True, 12, 4),
    "Heading 3": (11, True, 10, 4),
    "Caption": (10, False, 10, 6),
    "Table Text": (9, False, 1, 1),
    "Note": (9, False, 4, 4),
}


def blank_file(title: str, simulated: bool) -> Any:
    file = docx.Document()
    properties = file.core_properties
    # Word's limit on a property's length.
    properties.title = title[:255]
    properties.author = properties.comments = properties.last_modified_by = ""
    for name, (size, bold, before, after) in STYLES.items():
        if name not in file.styles:
            file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
        style = file.styles[name]
        # The template's theme has fonts and a rule of its own, which would win over these.
        for themed in style.element.xpath(".//w:rFonts | .//w:pBdr"):
            themed.getparent().remove(themed)
        style.font.name, style.font.size, style.font.bold = FONT, Pt(size), bold
        style.font.color.rgb = RGBColor(0, 0, 0)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = 1.15 if name == "Normal" else 1
    page = file.sections[0]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Inches(1)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(
        parse_xml(
            f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
        )
    )
    if simulated:
        page.header.paragraphs[0].add_run("SIMULATED DATA").bold = True
    return file
