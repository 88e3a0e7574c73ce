def test_a_topic_and_a_group_follow_the_reader(tab):
    tab.open("topics?dataset=demo")
    tab.click("#topic-summary").click("#topic-settings > summary")
    tab.page.fill("#topic_keywords", "Weather: storm, ice\nWork: job*")
    tab.click("#topic-apply")
    tab.page.wait_for_selector("#topic_list >> text=2. Work")
    tab.click("#topic-summary").click("#topic-1").click("#group-summary").click("#group-6")
    tab.click("a[href^='ideology']")
    assert "topic=1" in tab.url and "group=anti-science-right" in tab.url
    assert "topic 1 (Weather)" in tab.text(".chips")
    assert "anti-science right" in tab.text("#state_map .basis").lower()


def test_topics_are_renamed_merged_and_opened_from_the_map(tab):
    tab.open("topics?dataset=demo")
    rows, forms = (
        tab.page.locator(f"#topic_list {part}") for part in ("tbody tr", ".actions form")
    )
    count = rows.count()
    forms.nth(0).locator("select").select_option("1")
    forms.nth(0).locator("input[name=text]").fill("The storm")
    forms.nth(0).locator("button").click()
    tab.page.wait_for_selector("#topic_list td >> text=1. The storm")
    for field, number in (("topic", "1"), ("other", "3")):
        forms.nth(1).locator(f"select[name={field}]").select_option(number)
    forms.nth(1).locator("button").click()
    tab.page.wait_for_selector("#topic_list >> text=1 change by hand")
    assert rows.count() == count - 1 and "1. The storm" in rows.first.inner_text()

    dot = tab.page.locator("#topic_map .trace:nth-child(3) .point").first
    dot.scroll_into_view_if_needed()
    dot.hover(force=True)
    dot.click(force=True)
    tab.page.wait_for_selector("#map_posts article")

    # Other tests share this workspace.
    forms.last.locator("button").click()
    tab.page.wait_for_selector("#topic_list >> text=by hand", state="detached")
    forms.nth(0).locator("select").select_option("1")
    forms.nth(0).locator("button").click()
    tab.page.wait_for_selector("#topic_list td >> text=The storm", state="detached")
