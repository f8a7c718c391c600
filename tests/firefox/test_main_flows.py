"""The main flows in Firefox. The tests share one browser, and the last one turns the host off."""

import pytest
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

BUSY = '[aria-busy="true"], .experiment:is([data-state="planning"], [data-state="running"])'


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
        self.until(lambda: any(text in element.text for element in self.all(selector)))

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

    def run(self, settings):
        script = (
            """return import(new URL("www/lab.js", location.href)).then((lab) => lab.run(arguments[0]))"""
        )
        return self.driver.execute_script(script, settings)["tables"]


@pytest.fixture
def page(firefox, host):
    return Page(firefox, host.address)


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


def test_a_figure_downloads_as_png(page, downloads):
    page.open("study=entropy&L=8&T=4&circuits=100")
    page.click("PNG")
    file = downloads / "entropy.png"
    page.until(lambda: file.exists() and file.read_bytes().endswith(b"IEND\xaeB`\x82"))
    assert file.stat().st_size > 10_000


def test_a_lecturers_link_is_worked_kept_and_handed_in(page, downloads):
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
    page.click("Download my work")
    file = downloads / "My-exercise-Student-Alpha.html"
    page.until(lambda: file.exists() and b"</html>" in file.read_bytes())
    assert all(text in file.read_text() for text in ["Outcomes stay known.", "data:image/svg+xml"])


def test_a_network_trains_offline(page, host):
    page.open("screen=exercises")
    page.wait_for_text("#offline", "Ready to work offline")
    host.turn_off()
    page.open("study=observables&family=werner&paths=1")
    page.click("Run")
    page.find('.experiment[data-state="done"]')
    page.settle()
    assert page.find(".figure .picture svg").is_displayed()
    [score] = page.run("study=circuit&L=2&T=1&p=1&decoder=cnn&shots=500&axis=known")["score"]
    assert score["accuracy"] > 0.9
