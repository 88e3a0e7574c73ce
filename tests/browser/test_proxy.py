"""Behind a real nginx with TLS and a prefix, set up as docs/deployment.md says."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
import requests
from playwright.sync_api import expect

from polardash.importing.files import import_files
from polardash.store.workspace import Workspace
from tests.browser.driver import Tab, serving
from tests.support import EXAMPLES, ROOT, require, two_camps

TOKEN = "open-sesame"
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate site.crt; ssl_certificate_key site.key;
    {locations}
  }}
}}
"""


@pytest.fixture(scope="module")
def upstream(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("proxied") / "home")
    for name in ("town", "secret"):
        import_files(workspace, name, [EXAMPLES / "posts.csv"])
    options = "--prefix", "/polardash", "--token", TOKEN, "--dataset", "town"
    with serving(workspace.root, options=options) as address:
        yield urlsplit(address).netloc


@contextmanager
def nginx(folder, proxy_pass):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    require(program and shutil.which("openssl"), "nginx or openssl")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout site.key -out site.crt -days 1"
    certify += " -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    manual = (ROOT / "docs" / "deployment.md").read_text("utf-8")
    locations = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    locations = locations.replace("127.0.0.1:8050", proxy_pass)
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, locations=locations))
    proxy = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        while not (folder / "nginx.pid").exists():
            assert proxy.poll() is None, "nginx did not start"
            time.sleep(0.02)
        yield f"https://127.0.0.1:{port}/polardash/"
    finally:
        proxy.terminate()
        proxy.wait()


@pytest.mark.parametrize("path", ["", "/"], ids=["prefix passed on", "prefix stripped"])
def test_the_token_the_prefix_and_tls_hold(upstream, tmp_path, path):
    with nginx(tmp_path, upstream + path) as address, requests.Session() as visitor:
        visitor.verify, visitor.trust_env = str(tmp_path / "site.crt"), False
        assert visitor.get(address).status_code == 401
        assert visitor.get(f"{address}health").text == "ok"
        assert visitor.get(f"{address.rstrip('/')}?token={TOKEN}").url == address
        [cookie] = visitor.cookies
        assert (cookie.secure, cookie.path) == (True, "/polardash/")
        assert "posts,13" in visitor.get(f"{address}download/imported.csv").text
        assert not visitor.get(f"{address}download/imported.csv?dataset=secret").ok
        origins = ("https://elsewhere.example", address.removesuffix("/polardash/"))
        writes = [visitor.post(f"{address}manage/status", headers={"Origin": o}) for o in origins]
        assert [write.status_code for write in writes] == [403, 200]


def test_a_browser_explores_and_uploads(browser, upstream, tmp_path, write):
    # Past the megabyte that nginx lets through unless told otherwise.
    large = write(two_camps().head(30).assign(remark="x" * 100_000).to_csv(index=False))
    with (
        nginx(tmp_path, upstream) as address,
        browser.new_context(ignore_https_errors=True) as context,
    ):
        tab = Tab(page := context.new_page(), address).open(f"data?token={TOKEN}")
        assert tab.url == "data?dataset=town"
        assert page.locator("#dataset option").all_inner_texts() == ["town"]
        page.set_input_files("#choose-files", large)
        page.click("#start-import")
        page.wait_for_url(f"{address}overview?dataset=town")
        expect(page.locator("#news")).to_contain_text("Added 30 posts to “town”.")
        assert tab.settled().problems == []
