"""A real headless Chromium, and a `View` through which to use the player as a person would."""

import json
import os
import shutil

import numpy as np
import pytest

import neurosim as ns

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

# What a notebook does for an anywidget.
HOST = """async ([code, style]) => {
  document.head.append(Object.assign(document.createElement("style"), { textContent: style }));
  const widget = await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  let hear;
  const send = async (request) => hear(JSON.parse(await window.python(request)));
  widget.default.render({ el: document.body, model: { send, on: (_, to) => (hear = to) } });
}"""


class View:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".neurosim").first
        self.errors, self.requests = [], []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("request", lambda request: self.requests.append(request.url))

    def ask(self, expression, value=None):
        """Evaluate something of `player`, once it has drawn."""
        return self.root.evaluate(
            f"""async ({{ player }}, value) => {{
              while (!player.replay) await new Promise(requestAnimationFrame);
              for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
              return {expression};
            }}""",
            value,
        )

    def press(self, label):
        self.root.get_by_role("button", name=label, exact=True).click()

    def says(self, words):
        self.root.get_by_text(words).first.wait_for()

    def scrub(self, time):
        slide = "(s, t) => { s.value = t; s.dispatchEvent(new Event('input')) }"
        self.root.get_by_label("Time", exact=True).evaluate(slide, float(time))

    def point(self, *ids):
        """Where a neuron is on the screen, or the middle between several."""
        canvas = self.root.locator(".graph")
        canvas.scroll_into_view_if_needed()
        at = "value.map((id) => player.graph.camera.toScreen(player.replay.map.places[id]))"
        place, box = np.mean(self.ask(at, list(map(int, ids))), axis=0), canvas.bounding_box()
        return float(place[0] + box["x"]), float(place[1] + box["y"])

    def click(self, *ids):
        self.page.mouse.click(*self.point(*ids))

    def drag(self, first, last):
        self.page.mouse.move(*self.point(first))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(last), steps=3)
        self.page.mouse.up()

    def states(self):
        return np.array(self.ask("player.replay.stage.ids.map((id) => player.replay.state(id))"))

    def inked(self):
        """±1 for each neuron, by whether the canvas is dark at its middle."""
        self.ask("(player.graph.showsLines = false, player.redraw())")
        red = """player.replay.stage.ids.map((id) => {
          const [x, y] = player.graph.camera.toScreen(player.replay.map.places[id]);
          return player.graph.canvas.getContext("2d").getImageData(x, y, 1, 1).data[0];
        })"""
        return np.where(np.array(self.ask(red)) < 128, 1, -1)

    def inspected(self):
        self.ask("0")
        return self.root.locator(".inspector").inner_text()


@pytest.fixture(scope="package")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="playwright drives the browser")
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("there is no Chromium on the PATH, and $CHROMIUM names none")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def view(browser):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    view = View(page)
    yield view
    page.close()
    assert not view.errors


@pytest.fixture
def open_page(view, tmp_path):
    def open_page(result, **options):
        view.page.goto(ns.to_html(result, tmp_path / "page.html", **options).as_uri())
        view.ask("0")
        return view

    yield open_page
    assert all(url.endswith("/page.html") for url in view.requests)


@pytest.fixture
def open_widget(view):
    def open_widget(widget):
        sent = []
        widget.send = sent.append

        def python(request):
            widget._handle_custom_msg(request, [])
            return json.dumps(sent.pop(), allow_nan=False)

        view.page.expose_function("python", python)
        view.page.evaluate(HOST, [widget._esm, widget._css])
        view.ask("0")
        return view

    return open_widget


@pytest.fixture
def letters():
    return ns.alphabet((16, 16))[:5]


@pytest.fixture
def memory(letters):
    memory = ns.Hopfield(letters.shape)
    memory.store(letters)
    return memory
