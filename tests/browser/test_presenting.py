"""From findings to an audience, in Chromium."""

import io
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect
from pptx import Presentation

from polardash.core.settings import Settings
from polardash.store.story import Slide, editing_story
from polardash.store.workspace import Workspace
from tests.browser.driver import Tab, serving

NAME, NOTE = "<b>Biden</b>'s circle", "</script> [a](b) =1+1 '; --"


def download(tab, selector):
    with tab.page.expect_download(timeout=180_000) as started:
        tab.page.click(selector)
    return started.value.path().read_bytes()


def test_rename_filter_pin_present_and_export(tab, browser, congress, served_home, tmp_path):
    Workspace(served_home).add("congress", congress._study.data, Settings())
    tab.open("names?dataset=congress").enter("#name-community-1", NAME)
    assert f"1. {NAME}" in tab.click("#to-communities").text("#communities table")

    findings = []
    for page, panel in (
        ("influence?community=1", "leaderboard"),
        ("overview?q=vote", "glance"),
        ("scores?open=mixing_matrix", "mixing_matrix"),
    ):
        findings.append(tab.open(f"{page}&dataset=congress").text(f"#{panel} .finding"))
        tab.page.click(f"#{panel} [data-action=pin]")
        expect(tab.page.locator(".toast")).to_contain_text(f"slide {len(findings)}")
    tab.click("#to-story").page.locator("textarea").last.fill(NOTE)
    tab.page.click("[aria-label='Move slide 3 up']")
    findings = [findings[0], findings[2], findings[1]]
    expect(tab.page.locator(".story-slide .finding")).to_have_text(findings)

    assert NAME in tab.click("#present").text(".stage .basis")
    tab.page.keyboard.press("ArrowRight")
    assert (tab.settled().text(".stage .finding"), tab.text(".stage .remark")) == (
        findings[1],
        NOTE,
    )
    tab.page.keyboard.press("Escape")
    tab.settled().page.click("#share")
    expect(tab.page.locator("[name=pseudonymize]")).to_be_checked()
    tab.page.uncheck("[name=pseudonymize]")
    report = tmp_path / "report.html"
    report.write_bytes(download(tab, "[value=download]"))
    tab.page.check("[value=pptx]")
    slides = list(Presentation(io.BytesIO(download(tab, "[value=download]"))).slides)[1:]
    assert [slide.shapes.title.text for slide in slides] == findings
    assert slides[1].notes_slide.notes_text_frame.text.startswith(NOTE)

    with browser.new_context(offline=True) as context:
        reader = Tab(context.new_page(), report.as_uri()).open()
        assert reader.page.locator(".headline").all_inner_texts()[:3] == findings
        assert reader.text(".remark") == NOTE
        assert reader.page.locator("#switch option").first.inner_text() == f"Community 1. {NAME}"
        reader.page.select_option("#switch", index=7)
        expect(reader.page.locator(".choice:visible .js-plotly-plot")).to_have_count(1)
        assert reader.problems == []


def test_a_pseudonymous_export_is_reviewed_first(tab, served_home):
    entry, note = Workspace(served_home).entry("demo"), "Ohmsworthy leads here"
    with editing_story(entry.folder) as story:
        story.slides = [Slide("side_leaders", note=note), Slide("top_posts")]
    tab.open("story?dataset=demo").page.click("#share")
    assert "Ohmsworthy" in tab.click("[value=download]").page.locator("mark").all_inner_texts()
    assert tab.text("h1").startswith("Withheld until you decide")
    assert tab.page.locator(".slide-tools").all_inner_texts() == ["Slide 1", "Slide 2 is left out"]
    assert b"Ohmsworthy" not in download(tab, "#download-reviewed")
    expect(tab.page.locator(".status")).to_contain_text("is left out")

    tab.click(".own-text:last-child [id^=text-]").enter("#public", "BrightGridNow")
    assert "BrightGridNow" in tab.text("#slide1") and note in tab.text(".slide-tools")
    with tab.page.expect_download() as started:
        tab.page.click("#download-reviewed")
    assert started.value.suggested_filename == "pseudonymous.html"
    assert note in started.value.path().read_text("utf-8")
    (entry.folder / "story.json").unlink()


def test_a_figure_downloads_as_svg_with_its_title_and_legend(tab):
    tab.open("influence?dataset=demo&open=hub_distribution")
    tab.page.click("#hub_distribution .more summary")
    svg = download(tab, "#hub_distribution [data-action=svg]").decode()
    assert svg.startswith("<svg") and ">Hub scores<" in svg and ">Left<" in svg


def test_compared_charts_share_their_scales(tab):
    tab.open("compare?dataset=demo&panel=activity").enter("#b-q", "storm")
    assert "storm" in tab.text("#b-activity .basis")
    tab.page.wait_for_function(
        "() => { const [a, b] = document.querySelectorAll('.js-plotly-plot');"
        "return b?.layout && a.layout.yaxis.range[1] > 0 && a.layout.yaxis.range[1] === "
        "b.layout.yaxis.range[1] }"
    )
    assert "storm" in tab.click("#swap").text("#a-activity .basis")


def test_it_works_under_a_prefix_with_a_token(browser, address, served_home):
    options = ["--prefix", "/lab/polardash", "--token", "open-sesame"]
    with serving(served_home, options=options) as entrance, browser.new_context() as context:
        base, _, token = entrance.partition("?")
        with pytest.raises(HTTPError, match="401"):
            urlopen(f"{base}download/glance.csv")
        tab = Tab(context.new_page(), base).open(f"?dataset=demo&{token}")
        assert tab.click("#to-network").click("#to-scores").url == "scores?dataset=demo"
        assert b"source,low,high" in download(tab, "#score_distribution a[href*=csv]")
        assert tab.problems == []
