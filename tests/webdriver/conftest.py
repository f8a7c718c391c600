"""Firefox and WebKit, and the built site on a sub-path of a host that a test can turn off."""

import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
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


@pytest.fixture(scope="session", params=["firefox", "webkit"])
def browser(request):
    return request.param


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    subprocess.run([ROOT / "scripts/make-dist", root / "course/lab"], check=True)
    return root


@contextmanager
def serving(root):
    server = Host(("127.0.0.1", 0), partial(Uncached, directory=root))
    server.course_page = root / "course.html"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.turn_off()


@pytest.fixture(scope="session")
def host(browser, root):
    with serving(root) as server:
        yield server


@pytest.fixture
def new_host(root):
    """Never visited. A driver's WebKit windows are private, and may keep no cache for a site once they left it."""
    with serving(root) as server:
        yield server


def firefox():
    tools = Path(os.environ["ENTLAB_TOOLS"]) / "firefox/bin"
    options = webdriver.FirefoxOptions()
    options.binary_location = str(tools / "FirefoxApp/firefox")
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(str(tools / "geckodriver")))


@contextmanager
def webkit():
    """It has no headless mode, so it gets a screen of its own."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = f":{screen.stdout.readline().strip()}"
            # With no GPU, compositing would be emulated, and take most of the time.
            environment = {**os.environ, "DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(service=service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(scope="session")
def driver(browser):
    with {"firefox": firefox, "webkit": webkit}[browser]() as driver:
        driver.set_window_size(1440, 1000)
        driver.set_script_timeout(150)
        yield driver
