def test_a_topic_and_a_group_follow_the_reader(tab):
    tab.open("topics?dataset=demo")
    tab.click("#topic-summary").click("#topic-settings > summary")
    tab.page.fill("#topic_keywords", "Weather: storm, ice\nWork: job*")
    tab.click("#topic-apply")
    tab.page.wait_for_selector("#topic_list >> text=2. Work")
    tab.click("#topic-summary").click("#topic-1").click("#group-summary").click("#group-6")
    tab.click("a[href^='ideology']")
    assert "topic=1" in tab.url and "group=anti-science-right" in tab.url
    assert "topic 1. Weather" in tab.text(".chips")
    assert "anti-science right group" in tab.text("#state_map .basis").lower()
