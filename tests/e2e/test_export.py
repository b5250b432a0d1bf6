"""The exported page in a real browser."""

import shutil

import pytest

from tests.cli.test_commands import HOSTILE_LOG
from tests.helpers import raw

pytestmark = pytest.mark.browser


@pytest.fixture
def browse(irstep, tmp_path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("google-chrome"))
        page = browser.new_page()
        page.events = []
        for event in ("dialog", "pageerror", "console"):
            page.on(event, lambda what: page.events.append(what))

        def open_export(log, *options):
            assert irstep("export", "-", "-o", tmp_path / "page.html", *options, stdin=log).returncode == 0
            page.goto((tmp_path / "page.html").as_uri())
            return page

        yield open_export
        browser.close()


def test_the_page_opens_on_the_failure_and_steps_with_j_and_k(browse):
    page = browse(raw("failed"), "--steps", "5..12")
    titles = []
    for key in "xjjk":
        page.keyboard.press(key)
        titles.append(page.locator("section:visible h2").inner_text().split(" func")[0])
    assert titles == ["Why it failed", "5 DecomposeComplexOps", "8 RestructureNonConstantAxes", "5 DecomposeComplexOps"]
    assert "softmax" in page.locator("section:visible .removed_row").inner_text() and not page.events


def test_applied_patterns_are_on_the_page(browse):
    assert "ReturnOpConversion" in browse(raw("traces")).locator("main").text_content()


def test_log_text_stays_text(browse):
    page = browse(HOSTILE_LOG.encode())
    assert "<script>alert(1)</script>" in page.locator("section:visible").inner_text()
    assert page.locator("script").count() == 1 and not page.events
