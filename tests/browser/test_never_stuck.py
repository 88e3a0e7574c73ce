"""What the reader sees when the server is slow or gone, or a filter selects nothing."""

from playwright.sync_api import expect

PAGE_REQUEST = "**/_dash-update-component*"


def test_typing_outlasts_a_redraw(tab):
    tab.open("overview?dataset=demo").page.type("#q", "sto")
    tab.page.evaluate("polardash.go('?dataset=demo&side=left')")
    tab.settled().page.keyboard.type("rm")
    assert tab.page.input_value("#q") == "storm"


def test_old_numbers_do_not_pass_for_new_ones(tab):
    tab.open("overview?dataset=demo").page.route(PAGE_REQUEST, lambda route: route.abort())
    tab.page.click("#side-left")
    expect(tab.page.locator(".unanswered")).to_contain_text("The server does not answer")
    tab.page.unroute(PAGE_REQUEST)
    assert "Left" in tab.settled().text(".source")
    expect(tab.page.locator(".unanswered")).to_have_count(0)

    tab.open("story?dataset=demo").page.route("**/share/*", lambda route: route.abort())
    tab.page.click("#share")
    tab.page.uncheck("[name=pseudonymize]")
    tab.page.click("[value=download]")
    expect(tab.page.locator(".status")).to_have_text("Not exported: the server does not answer.")
    tab.problems.clear()


def test_an_empty_filter_says_so(tab):
    for page in ("overview", "words", "controversy"):
        tab.open(f"{page}?dataset=demo&q=zzzz")
        assert tab.text(".notice p") == "Nothing matches this filter. Widen or clear it."


def test_quick_key_presses_all_count(tab):
    tab.open("present?dataset=demo")
    for key in ("ArrowRight",) * 4 + ("ArrowLeft",):
        tab.page.keyboard.press(key)
    assert "4 / " in tab.settled().text(".slide-bar")


def test_dates_take_a_time_of_day(tab):
    tab.open("posts?dataset=demo").page.click("#dates-summary")
    tab.page.fill("#from", "2025-02-01")
    tab.page.fill("#from-time", "18:30")
    assert tab.click("#dates-menu button").url.endswith("from=2025-02-01T18%3A30")
    assert "from 1 Feb 2025, 18:30" in tab.text(".chip")


def test_other_ties_drop_a_side_filter_that_would_mean_something_else(tab):
    tab.open("posts?dataset=demo&side=right&q=storm").page.click("#method-summary")
    assert tab.click("#relation-mention").url == "posts?dataset=demo&q=storm&relation=mention"
