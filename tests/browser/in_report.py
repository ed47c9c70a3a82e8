"""The report on paper and on a phone, in headless Chromium: `make test-browser`."""

import re
import shutil
import subprocess
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import fairkit as fk
from fairkit.report import audit, write_report

A4_TEXT_WIDTH = round((210 - 2 * 16) / 25.4 * 96)  # in CSS pixels, between the page's margins
# The text that reaches past the window, or is cut off by a box, or is too small to read.
UNREADABLE = """() => [...document.body.querySelectorAll("*")].filter(each =>
    each.getBoundingClientRect().right > innerWidth + 1
    || each.scrollWidth > each.clientWidth + 1 && each.clientWidth > 0
    || parseFloat(getComputedStyle(each).fontSize) < 11.5
).map(each => each.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module", params=[2, 20])
def report(request, browser, tmp_path_factory):
    """The report of Adult, opened in the browser, and its audit. Twenty groups have long names."""
    data, settings = fk.load("adult"), {}
    if request.param == 20:
        names = [f"Native Hawaiian or other Pacific Islander & region {n}" for n in range(19)]
        names.append("Kraftfahrzeughaftpflichtversicherungsnehmerinnen")
        s = pd.Series(np.take(names, (data.X.age + (data.s == "Male")) % 20), name="origin")
        data = fk.Dataset(data.X, data.y, s, name="applicants_of_all_regions_2024_final_v2.xlsx")
        settings = {"metric": "equalized_odds"}
    result, path = audit(data, **settings), tmp_path_factory.mktemp("report") / "report.html"
    with mock.patch("fairkit.report.result._COMPARED", 6):  # Each takes seconds with 20 groups.
        write_report(result, path)
    page = browser.new_page()
    page.goto(path.as_uri())
    return page, result


@pytest.mark.parametrize(("media", "width"), [("screen", 390), ("print", A4_TEXT_WIDTH)])
def test_nothing_is_cut_off_or_too_small(report, media, width):
    page, _ = report
    page.emulate_media(media=media)
    page.set_viewport_size({"width": width, "height": 844})
    assert page.evaluate(UNREADABLE) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("img").bounding_box()["width"] > 340


def test_every_figure_is_on_the_printed_pages(report, tmp_path):
    assert shutil.which("pdftotext"), "This test needs pdftotext, from Poppler."
    page, result = report
    page.emulate_media(media="print")
    page.pdf(path=tmp_path / "report.pdf", prefer_css_page_size=True)
    command = ["pdftotext", "-raw", "-enc", "UTF-8", tmp_path / "report.pdf", "-"]
    printed = subprocess.check_output(command, encoding="utf-8")
    shares = result.certificate.cells.iloc[:, 1:].to_numpy().ravel()
    rates = result.comparison.rates.filter(regex="(rate|precision|accuracy)$").stack().dropna()
    expected = pd.Series([f"{value:.1%}" for value in (*shares, *rates)]).value_counts()
    found = pd.Series(re.findall(r"\d+\.\d%", printed)).value_counts()
    assert (found.reindex(expected.index, fill_value=0) >= expected).all()
    assert "".join(result.certificate.claim.split()) in "".join(printed.split())
