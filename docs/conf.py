"""Sphinx's settings. `make manual` builds the site from the README and the pages that it links to."""

import re
from importlib import metadata

project = "rheumrisk"
release = metadata.version(project)
html_title = f"{project} {release}"
html_theme = "furo"
html_show_copyright = False
html_extra_path = ["index.html"]

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "config/README.md", "docs/*.md", "docs/*.rst"]
myst_heading_anchors = 4
default_role = "literal"
autodoc_typehints = "none"
napoleon_use_ivar = True
smartquotes = False


def add_menu(app, page, source):
    """The menu follows the README's links. A page that the README does not link to fails the build."""
    if page == root_doc:
        manual = source[0].partition("\n## Manual\n")[2]
        pages = dict.fromkeys(re.findall(r"\]\(([\w/-]+)\.(?:md|rst)\)", manual))
        source[0] += "\n```{toctree}\n:hidden:\n\n" + "\n".join(pages) + "\n```\n"


def escape_learned_names(app, what, name, thing, options, lines):
    """In a shape such as (n_components_,), the last underscore would start a link."""
    lines[:] = [re.sub(r"_\b", r"\\_", e) if re.match(r":(var|r)?type", e) else e for e in lines]


def setup(app):
    app.connect("autodoc-process-docstring", escape_learned_names, priority=900)
    app.connect("source-read", add_menu)
