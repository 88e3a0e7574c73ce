"""Brushing the timeline, and choosing two periods."""


def drag_across_bars(tab, first, last):
    bars = tab.page.locator("#attention .barlayer .trace").first.locator(".point")
    start, end = bars.nth(first).bounding_box(), bars.nth(last).bounding_box()
    height = tab.page.locator("#attention .nsewdrag").bounding_box()["y"] + 40
    tab.page.mouse.move(start["x"], height)
    tab.page.mouse.down()
    tab.page.mouse.move(end["x"] + end["width"], height, steps=8)
    tab.page.mouse.up()


def test_dragging_across_hours_keeps_the_time_of_day(tab, demo):
    tab.open("timeline?dataset=demo&from=2025-01-30&to=2025-01-30")
    drag_across_bars(tab, 18, 19)
    tab.page.wait_for_url("**from=2025-01-30T18%3A00&to=2025-01-30T20%3A00")
    hours = demo.table("posts").time.dt.tz_convert("America/New_York").dt.strftime("%m-%d %H")
    posts = hours.isin(["01-30 18", "01-30 19"]).sum()
    assert f" {posts} posts " in tab.settled().text("#attention .basis")


def test_dragging_across_the_bars_sets_the_dates(tab):
    tab.open("timeline?dataset=demo")
    drag_across_bars(tab, 20, 27)
    tab.page.wait_for_url("**from=2025-01-26&to=2025-02-02*")
    assert "spiked once" in tab.settled().text("h1")


def test_the_periods_can_be_chosen_corrected_and_reset(tab):
    halves = tab.open("switchers?dataset=demo").text("#switching .basis")
    tab.page.fill("#before_to", "2025-03-10")
    assert "first must end before" in tab.click("#switching-periods-apply").text("h1")
    tab.page.fill("#before_to", "2025-01-31")
    assert tab.click("#switching-periods-apply").text("#switching .basis").startswith("6 to 31 Jan")
    assert "before_to=2025-01-31" in tab.url
    assert tab.click("#switching-periods-reset").text("#switching .basis") == halves
