"""Drives pages in a headless browser by clicks and keys. A script's first argument is `tally`."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import chromium
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

SHOWN = "section:not([hidden])"
UNITS = {"": 1, "ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9, "%": 0.01,
         "B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


def tally(*arguments):
    return subprocess.run([sys.argv[1], *arguments], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def report(*arguments):
    return json.loads(tally("report", "--format", "json", *arguments))


def same(found, expected):
    assert found == expected, f"found {found!r}, expected {expected!r}"


def shows(text, value, is_estimated=False):
    """The text is the value, to the text's last digit, and is marked if it is an estimate."""
    mark, number, unit = re.fullmatch(r"(~?)([\d,.]+) ?(\D*)", text).groups()
    step = 10 ** -len(number.partition(".")[2])
    shown = float(number.replace(",", ""))
    if mark and shown >= 100:
        step = 10 ** (len(number) - 2)
    assert abs(shown - value / UNITS[unit]) <= 0.501 * step, f"{text} is not {value}"
    same(bool(mark), is_estimated)


class Page:
    def __init__(self, driver, folder):
        self.driver = driver
        self.folder = folder
        self.opened = []

    def open(self, *arguments, command="export"):
        """Exports the profiles that the arguments choose, and loads the page."""
        path = self.folder / f"page{len(self.opened)}.html"
        tally(command, "--format", "html", "-o", path, *arguments)
        self.opened.append(path.as_uri())
        self.driver.get(path.as_uri())

    def settle(self):
        """Waits for what a click or a key has set off, such as a change of address."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def back(self):
        self.driver.back()
        self.settle()

    def reload(self):
        self.opened.append(self.opened[-1])
        self.driver.refresh()
        self.settle()

    def focused(self):
        return self.driver.switch_to.active_element

    def find(self, selector, text=None):
        found = self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].find("
            "  one => arguments[1] === null || one.textContent === arguments[1])", selector, text)
        assert found, f"no {selector} says {text!r} among {self.texts(selector)}"
        return found

    def click(self, selector, text=None):
        self.find(selector, text).click()
        self.settle()

    def press(self, *keys):
        for key in keys:
            webdriver.ActionChains(self.driver).send_keys(key).perform()
            self.settle()

    def point(self, selector, text=None, offset=(0, 0)):
        """Moves the pointer to an element's middle, and returns the lines of the tip."""
        actions = webdriver.ActionChains(self.driver, duration=0)
        actions.move_to_element_with_offset(self.find(selector, text), *offset).perform()
        self.settle()
        return self.texts("#tip:not([hidden]) div")

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(one => one.textContent)",
            selector)

    def table(self, card):
        """The rows of a card, by the titles of its columns. A name's tag is left out."""
        titles, *rows = self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(row => [...row.cells].map("
            "  cell => [...cell.querySelectorAll('a')].map(link => link.textContent).join(' > ') ||"
            "          cell.textContent))",
            f'{SHOWN} [data-card="{card}"] tr')
        return [dict(zip(titles, row)) for row in rows]

    def facts(self, selector):
        return dict(zip(self.texts(f"{selector} dt"), self.texts(f"{selector} dt + dd")))

    def style(self, selector, name):
        return self.driver.find_element(By.CSS_SELECTOR, selector).value_of_css_property(name)

    def resize(self, width):
        """Only in Chromium."""
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        # The new size may take some frames to arrive, and what follows it is drawn in the next.
        WebDriverWait(self.driver, 60, poll_frequency=0.02).until(
            lambda driver: driver.execute_script("return innerWidth") == width)
        self.settle()
        self.settle()

    def check_fits_a_phone(self):
        """No section, and no table in one, has to be scrolled sideways."""
        self.resize(390)
        for tab in self.texts("nav a"):
            self.click("nav a", tab)
            same(self.driver.execute_script(
                "return [...document.querySelectorAll('body, .scroller')]"
                "  .filter(one => one.scrollWidth > one.clientWidth)"
                "  .map(one => one.closest('[data-card]')?.dataset.card ?? arguments[0])", tab), [])

    def check_quiet(self):
        """No script failed, nothing was refused, and nothing but the pages was asked for."""
        same(self.driver.get_log("browser"), [])
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        asked = [event["params"]["request"]["url"] for event in events
                 if event["method"] == "Network.requestWillBeSent"
                 and event["params"]["documentURL"].startswith("file:")]
        same([url for url in asked if url != "data:,"], self.opened)


@contextlib.contextmanager
def started():
    with tempfile.TemporaryDirectory() as name:
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        for flag in chromium.flags(Path(name) / "state"):
            options.add_argument(flag)
        with webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                              options=options) as driver:
            page = Page(driver, Path(name))
            yield page
            page.check_quiet()


@contextlib.contextmanager
def started_in_firefox():
    """Its driver gives no logs, so scripts must look for errors themselves."""
    with tempfile.TemporaryDirectory() as name:
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr")
        for flag in ["--headless", "--width=1280", "--height=900"]:
            options.add_argument(flag)
        # It then cannot reach any of the services that it would call at its start.
        options.set_preference("network.dns.disabled", True)
        service = webdriver.firefox.service.Service(
            shutil.which("geckodriver"), log_path=os.devnull, env=os.environ | {"HOME": name})
        with webdriver.Firefox(service=service, options=options) as driver:
            yield Page(driver, Path(name))
