"""Brushing the timeline, and choosing two periods."""


def test_dragging_across_the_bars_sets_the_dates(tab):
    tab.open("timeline?dataset=demo")
    bars = tab.page.locator("#attention .barlayer .trace").first.locator(".point")
    first, last = bars.nth(20).bounding_box(), bars.nth(27).bounding_box()
    tab.page.mouse.move(first["x"], first["y"] - 60)
    tab.page.mouse.down()
    tab.page.mouse.move(last["x"] + last["width"], last["y"] - 60, steps=8)
    tab.page.mouse.up()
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
