"""The main flows in Firefox and WebKit. Each browser's tests share it, and the last one turns its host off."""

import pytest
from selenium.common.exceptions import (
    NoSuchElementException,
    StaleElementReferenceException,
    TimeoutException,
)
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

BUSY = '[aria-busy="true"], .experiment:is([data-state="planning"], [data-state="running"])'

CATCH_DOWNLOAD = """
    const createObjectURL = URL.createObjectURL;
    const blobs = new Map();
    URL.createObjectURL = (blob) => [...blobs.set(createObjectURL(blob), blob).keys()].at(-1);
    window.download = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = async function () {
        resolve([this.download, [...new Uint8Array(await blobs.get(this.href).arrayBuffer())]]);
      };
    });"""
DROP = """
    const [zone, name, text] = arguments;
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));"""


class Page:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address

    def until(self, condition):
        passing = [NoSuchElementException, StaleElementReferenceException]
        return WebDriverWait(self.driver, 120, 0.1, passing).until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def wait_for_text(self, selector, text):
        try:
            self.until(lambda: any(text in element.text for element in self.all(selector)))
        except TimeoutException:
            pytest.fail(f"{selector} never said {text!r}: {[element.text for element in self.all(selector)]}")

    def click(self, label):
        path = f'//*[self::button or self::label][normalize-space()="{label}"]'
        shown = self.until(lambda: [e for e in self.driver.find_elements(By.XPATH, path) if e.is_displayed()])
        shown[0].click()

    def settle(self):
        self.until(lambda: not self.all(BUSY))
        assert [error.text for error in self.all(".notice.error")] == []

    def open(self, link):
        self.driver.get("about:blank")
        self.driver.get(f"{self.address}#{link}")
        self.settle()

    def download(self, label):
        """The name and bytes of the file that a button saves. WebKit's driver has no folder for downloads."""
        self.driver.execute_script(CATCH_DOWNLOAD)
        self.click(label)
        name, content = self.driver.execute_script("return window.download")
        return name, bytes(content)

    def drop(self, name, text):
        self.driver.execute_script(DROP, self.find(".drop-zone"), name, text)

    def run(self, settings):
        script = (
            """return import(new URL("www/lab.js", location.href)).then((lab) => lab.run(arguments[0]))"""
        )
        return self.driver.execute_script(script, settings)["tables"]


@pytest.fixture
def page(driver, host):
    return Page(driver, host.address)


def test_the_home_screen_draws_and_follows_a_slider(page):
    page.open("")
    before = page.find(".figure .picture svg").get_attribute("outerHTML")
    page.find('[data-setting="p"] [type="range"]').send_keys(Keys.END)
    page.until(lambda: "&p=0.5&" in page.driver.current_url)
    page.settle()
    assert page.find(".figure .picture svg").get_attribute("outerHTML") != before
    assert page.find(".circuit-diagram").is_displayed()


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        ("screen=circuit", ".circuit-diagram"),
        ("study=complexity&circuits=3", '[data-figure="complexity"] svg'),
        ("study=critical&circuits=200&decoder=none", '[data-figure="curves"] svg'),
        ("screen=data", '.screen-data [type="file"]'),
        ("screen=exercises", ".catalogue li"),
    ],
)
def test_a_screen_shows_its_content(page, link, shown):
    page.open(link)
    assert page.find(shown)


def test_exact_and_learned_entropies_meet_the_closed_form(page):
    page.open("screen=exercises")
    [row] = page.run("study=entropy&L=8&T=1&p=0.3&circuits=4000&decoder=parity")["entropy"]
    assert row["exact"] == pytest.approx(1 - 0.8 * 0.3 - 0.2 * 0.3**2, abs=4 * row["exact_err"])
    assert row["learned"] == row["exact"]


def test_a_circuit_is_edited_by_keyboard_and_typed(page):
    page.open("study=circuit&L=6&T=4&p=0")
    page.find(".circuit-stage").send_keys(Keys.HOME, Keys.ENTER)
    page.click("No gate")
    page.find(".circuit-stage").send_keys(Keys.ARROW_RIGHT, "x")
    page.wait_for_text(".circuit-words", "Pure since step 1")
    page.click("Bell pair")
    page.until(lambda: "CX" in page.find(".text-pane textarea").get_property("value"))
    page.find(".text-pane textarea").send_keys("\nT 0")
    page.wait_for_text(".text-pane [role=alert]", "Line")


def test_a_figure_downloads_as_png(page):
    page.open("study=entropy&L=8&T=4&circuits=100")
    name, content = page.download("PNG")
    assert (name, content[-8:]) == ("entropy.png", b"IEND\xaeB`\x82")
    assert len(content) > 10_000


def test_dropped_and_chosen_files_are_judged_and_outlast_a_reload(page, tmp_path):
    page.open("study=state")
    page.drop("bell.txt", "1/2 0 0 1/2\n0 0 0 0\n0 0 0 0\n1/2 0 0 1/2")
    page.find('.results:not(.outdated) [data-verdict="entangled"]')
    page.until(lambda: page.driver.execute_script("return history.state.files"))
    page.driver.refresh()
    page.wait_for_text(".file-list", "bell.txt")
    page.find('.results:not(.outdated) [data-verdict="entangled"]')

    file = tmp_path / "mixed.txt"
    file.write_text("1/4 0 0 0\n0 1/4 0 0\n0 0 1/4 0\n0 0 0 1/4")
    page.find('.intake [type="file"]').send_keys(str(file))
    page.find('.results:not(.outdated) [data-verdict="separable"]')


def test_back_and_a_typed_setting_move_the_link_and_the_result(page):
    page.open("study=entropy&L=8&T=4&circuits=100")
    box = page.find('[name="T"]')
    box.send_keys(Keys.END, "0", Keys.ENTER)
    page.until(lambda: "&T=40&" in page.driver.current_url)
    page.find('.experiment[data-link*="&T=40&"]')
    page.driver.back()
    page.find('.experiment[data-link*="&T=4&"]')
    assert box.get_property("value") == "4"


def test_a_stopped_run_is_kept_in_a_frame_on_another_site(page, host):
    link = f"{host.address}#study=entropy&L=8&T=4&decoder=none&circuits=1000000000&embed=1"
    host.course_page.write_text(f'<iframe src="{link}" width="100%" height="800"></iframe>')

    def visit():
        page.driver.get("about:blank")
        page.driver.get(f"http://localhost:{host.server_port}/{host.course_page.name}")
        page.driver.switch_to.frame(page.find("iframe"))

    visit()
    page.click("Run")
    page.wait_for_text(".run-bar", "% done")
    page.find(".picture svg")
    page.click("Stop")
    page.wait_for_text(".run-bar", "Stopped at")
    page.settle()
    visit()
    page.wait_for_text(".run-bar", "Stopped at")
    page.find(".results:not(.outdated) .picture svg")


def test_a_lecturers_link_is_worked_kept_and_handed_in(page):
    page.open("screen=exercises&view=lecturer")
    Select(page.find(".lecturer select")).select_by_visible_text("My own")
    link = page.find(".lecturer input[readonly]")
    page.until(lambda: "exercise=own" in link.get_property("value"))
    link = link.get_property("value").split("#")[1]

    page.open(link)
    page.find('[autocomplete="name"]').send_keys("Student Alpha", Keys.ENTER)
    page.click("Sooner")
    page.click("Commit to it")
    answer = page.find('.part-question [type="text"]')
    answer.send_keys("0.9", Keys.ENTER)
    page.wait_for_text(".part-question .feedback", "Not yet")
    answer.clear()
    # S_Q(4) at p = 0.3, from Stim.
    answer.send_keys("0.385", Keys.ENTER)
    page.wait_for_text(".part-question .feedback", "Right")
    page.find(".part-explain textarea").send_keys("Outcomes stay known.")

    page.open(link)
    page.wait_for_text(".finish", "Exercise complete")
    page.settle()
    name, content = page.download("Download my work")
    assert name == "My-exercise-Student-Alpha.html"
    assert all(text in content.decode() for text in ["Outcomes stay known.", "data:image/svg+xml"])


def test_a_network_trains_offline(driver, new_host):
    page = Page(driver, new_host.address)
    page.open("screen=exercises")
    page.wait_for_text("#offline", "Ready to work offline")
    new_host.turn_off()
    # Not by way of a blank page: under a driver WebKit's windows are private, and lose the cache with the site.
    page.driver.get(f"{new_host.address}index.html#study=observables&family=werner&paths=1")
    page.click("Run")
    page.find('.experiment[data-state="done"]')
    page.settle()
    assert page.find(".figure .picture svg").is_displayed()
    [score] = page.run("study=circuit&L=2&T=1&p=1&decoder=cnn&shots=500&axis=known")["score"]
    assert score["accuracy"] > 0.9
