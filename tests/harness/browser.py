# SPDX-License-Identifier: GPL-3.0-or-later
"""Drives headless Chromium through the DevTools protocol, on a pipe: no socket is opened.

    with Browser("report.html") as page:
        page.click("nav a[href='#calls']")

The block fails if the page logged anything, threw, opened a dialog or asked for any other file.
CHROMIUM names another browser.
"""
import base64
import fcntl
import json
import os
import pathlib
import subprocess
import tempfile

FLAGS = [
    "--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND", "--hide-scrollbars",
]
COMPLAINTS = {
    "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded",
    "Page.javascriptDialogOpening",
}


class Browser:
    def __init__(self, path, width=1280, height=800):
        self.url = pathlib.Path(path).resolve().as_uri()
        self.events, self.last_id, self.session, self.pending = [], 0, None, b""
        self.start()
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        attached = self.call("Target.attachToTarget", targetId=target, flatten=True)
        self.session = attached["sessionId"]
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        self.resize(width, height)

    def start(self):
        self.folder = tempfile.TemporaryDirectory(dir=".", ignore_cleanup_errors=True)
        its_input, ours = os.pipe()
        self.commands = os.fdopen(ours, "wb", buffering=0)
        self.answers, its_output = os.pipe()

        def connect():  # Chromium reads descriptor 3 and writes descriptor 4.
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (its_input, its_output)]
            for number, copy in enumerate(copies, 3):
                os.dup2(copy, number)

        command = [os.environ.get("CHROMIUM", "chromium-headless-shell"), *FLAGS,
                   f"--user-data-dir={self.folder.name}", *["--no-sandbox"] * (os.geteuid() == 0)]
        with open("chromium.log", "wb") as log:
            self.process = subprocess.Popen(command, preexec_fn=connect, close_fds=False,
                                            stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        os.close(its_input)
        os.close(its_output)

    def __enter__(self):
        self.load()
        return self

    def __exit__(self, kind, error, trace):
        self.commands.close()  # That ends it.
        self.process.wait()
        self.folder.cleanup()
        complaints = [event for event in self.events if event["method"] in COMPLAINTS]
        assert not complaints, complaints
        requests = {event["params"]["request"]["url"] for event in self.events
                    if event["method"] == "Network.requestWillBeSent"}
        assert requests == {self.url}, requests

    def receive(self):
        while b"\0" not in self.pending:
            more = os.read(self.answers, 1 << 20)
            assert more, "Chromium ended: " + pathlib.Path("chromium.log").read_text()
            self.pending += more
        text, self.pending = self.pending.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
            assert message["method"] != "Page.javascriptDialogOpening", message
        return message

    def call(self, method, **parameters):
        self.last_id += 1
        message = {"id": self.last_id, "method": method, "params": parameters}
        if self.session:
            message["sessionId"] = self.session
        self.commands.write(json.dumps(message).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.last_id:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def evaluate(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in answer, (script, answer)
        return answer["result"].get("value")

    def settle(self):
        """Returns once the page has handled its events and drawn the result."""
        self.evaluate("""new Promise(done => setTimeout(async () => {
            await (typeof shown === "object" && shown);
            requestAnimationFrame(() => requestAnimationFrame(done));
        }))""")

    def load(self, address=""):
        """Opens the page afresh, as from a saved link."""
        self.await_load("Page.navigate", url="about:blank")
        self.await_load("Page.navigate", url=self.url + address)

    def reload(self):
        self.await_load("Page.reload")

    def back(self):
        self.evaluate("new Promise(done => { onhashchange = () => done(); history.back(); })")
        self.settle()

    def await_load(self, method, **parameters):
        earlier = len(self.events)
        self.call(method, **parameters)
        while not any(event["method"] == "Page.loadEventFired" for event in self.events[earlier:]):
            self.receive()
        self.settle()

    def texts(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                             ".map(node => node.textContent)")

    def in_sight(self, selector):
        """The texts of the matches that are wholly in the window."""
        return self.evaluate(f"""[...document.querySelectorAll({json.dumps(selector)})]
        .filter(node => {{
            const box = node.getBoundingClientRect();
            return box.width && box.top >= 0 && box.bottom <= innerHeight &&
                   box.right <= innerWidth;
        }}).map(node => node.textContent)""")

    def click(self, selector, text=""):
        """With the mouse, on the first match whose text starts with `text`. Links are followed."""
        x, y = self.evaluate(f"""{{
            const node = [...document.querySelectorAll({json.dumps(selector)})]
                .find(node => node.textContent.startsWith({json.dumps(text)}));
            node.scrollIntoView({{ block: "center" }});
            const box = node.getBoundingClientRect();
            const link = node.closest("a")?.getAttribute("href");
            const awaited = link && link !== location.hash ? "hashchange" : "click";
            window.outcome = new Promise(done => addEventListener(awaited, () => done()));
            [box.x + Math.min(box.width / 2, 20), box.y + box.height / 2];
        }}""")
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.evaluate("outcome")
        self.settle()

    def fill(self, selector, text):
        self.click(selector)
        self.evaluate("document.activeElement.select()")
        self.call("Input.insertText", text=text)
        self.settle()

    def press(self, *keys):
        codes = {"Tab": 9, "Enter": 13}
        for key in keys:
            text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                          windowsVirtualKeyCode=codes.get(key, 0))
            self.settle()

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def screenshot(self, path):
        picture = self.call("Page.captureScreenshot")["data"]
        pathlib.Path(path).write_bytes(base64.b64decode(picture))
