"""Clicks that must lead where they point, and drawings that must fit the screen."""

NETWORK = "[...document.querySelectorAll('.network')].pop()?._cyreg?.cy"


def test_a_network_that_is_sent_again_keeps_its_colours_and_labels(tab):
    def first_node_has(name, value):
        tab.page.wait_for_function(f"() => {NETWORK}?.$id('0').style('{name}') === {value}")

    tab.page.emulate_media(color_scheme="dark")
    tab.open("network?dataset=demo")
    for _ in range(2):
        first_node_has("label", f"{NETWORK}.$id('0').data('label')")
        first_node_has("color", "'rgb(236,236,238)'")
        tab.page.evaluate("polardash.load()")
        tab.settled()
