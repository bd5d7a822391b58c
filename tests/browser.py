"""Opening a report in a real browser."""

import json
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


@contextmanager
def opened(path):
    """The page, which must load with no error and ask for nothing but itself."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(offline=True)
        faults = []
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on(
            "request", lambda request: request.url == path.as_uri() or faults.append(request.url)
        )
        page.goto(path.as_uri())
        yield page
        browser.close()
    assert not faults


def calculated(page, answers):
    """Answer the calculator's questions. Gives its risk and interval, or None if it shows none."""
    for name, value in answers.items():
        for field in page.locator(f"#answers [name={json.dumps(name)}]").all():
            if field.evaluate("each => each.tagName") == "SELECT":
                field.select_option(value=str(value))
            else:
                field.fill(str(value))
    shown = [page.get_attribute("#risk", f"data-{key}") for key in ("risk", "low", "high")]
    return shown[0] and list(map(float, shown))
