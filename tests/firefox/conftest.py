"""Firefox, and the built site on a sub-path of a host that a test can turn off."""

import os
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from selenium import webdriver

ROOT = Path(__file__).resolve().parents[2]


class Uncached(SimpleHTTPRequestHandler):
    """So that offline only the service worker can answer."""

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    request_queue_size = 64

    @property
    def address(self):
        return f"http://127.0.0.1:{self.server_port}/course/lab/"

    def turn_off(self):
        self.shutdown()
        self.server_close()


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    subprocess.run([ROOT / "scripts/make-dist", root / "course/lab"], check=True)
    server = Host(("127.0.0.1", 0), partial(Uncached, directory=root))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.turn_off()


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def firefox(downloads):
    tools = Path(os.environ["ENTLAB_TOOLS"]) / "firefox/bin"
    options = webdriver.FirefoxOptions()
    options.binary_location = str(tools / "FirefoxApp/firefox")
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    with webdriver.Firefox(options, webdriver.FirefoxService(str(tools / "geckodriver"))) as driver:
        driver.set_window_size(1440, 1000)
        driver.set_script_timeout(150)
        yield driver
