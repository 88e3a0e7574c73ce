"""Many viewers at once, on a server of the caller's own."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import Request, urlopen

from tests.support import page_request

PAGES = ("scores", "communities", "influence", "words", "posts")


def ask(address, page, query):
    """The page's content, once it waits for nothing."""
    body = json.dumps(page_request(page, query)).encode()
    request = Request(
        f"{address}_dash-update-component", body, {"Content-Type": "application/json"}
    )
    for _ in range(600):
        with urlopen(request, timeout=120) as response:
            reply = json.load(response)["response"]
        if not reply["shown"]["data"]["waiting"]:
            return json.dumps(reply["content"], ensure_ascii=False)
        time.sleep(0.2)
    raise TimeoutError(query)


def browse(address, dataset, words, seconds):
    """One viewer per word. Each must see their own filter and no other. Gives each wait."""
    end = time.monotonic() + seconds

    def viewer(word):
        draw, waits = random.Random(word), []
        while not waits or time.monotonic() < end:
            started, side = time.monotonic(), draw.choice(["", "left", "right"])
            content = ask(address, draw.choice(PAGES), f"dataset={dataset}&q={word}&side={side}")
            waits.append(time.monotonic() - started)
            assert "This panel failed" not in content
            assert [other for other in words if f"posts with “{other}”" in content] == [word]
            time.sleep(draw.random())
        return waits

    with ThreadPoolExecutor(len(words)) as pool:
        return [wait for waits in pool.map(viewer, words) for wait in waits]
