def test_the_switch_follows_the_reader_and_a_mark_is_kept(tab):
    tab.open("coordination?dataset=demo")
    tab.click("#with_and_without .segments a >> text=Leave out").click("nav a[href^='posts']")
    assert "Computed without coordinated accounts" in tab.text("#top_posts .basis")

    tab.open("coordination?dataset=demo").click("#coordinated_groups a >> text=Group 2")
    tab.page.fill("#group_timeline input[name=note]", "Wire copy")
    tab.page.click("#group_timeline button >> text=Mark as explained")
    tab.page.wait_for_selector("text=Group 2 (explained)")
    tab.page.reload()
    tab.page.wait_for_selector("h1 >> text=24 accounts in one group")
    assert "marked as explained: Wire copy" in tab.text("#group_timeline .basis")
    tab.page.click("#group_timeline button >> text=Count as coordinated again")
    tab.page.wait_for_selector("h1 >> text=39 accounts in 2 groups")
