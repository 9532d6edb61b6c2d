#!/usr/bin/env python3
"""Open a file in headless Chromium and act on it as a user would.

Usage: visit.py FILE < STEPS, with a step on each line:

    size WIDTH HEIGHT    of the window
    click SELECTOR       with the mouse
    type TEXT            into the element that has the focus
    press KEY            Tab, Enter, Backspace, Home, End, ArrowUp or ArrowDown
    print EXPRESSION     JavaScript; texts(SELECTOR) lists the text of visible elements
    picture FILE         a PNG of the whole page

Fails if the page logs an error, opens a dialogue or requests anything but itself.
"""

import base64
import json
import os
import pathlib
import signal
import subprocess
import sys
import tempfile

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
KEYS = {
    "Backspace": 8,
    "Tab": 9,
    "Enter": 13,
    "End": 35,
    "Home": 36,
    "ArrowUp": 38,
    "ArrowDown": 40,
}
FAULTS = {
    "Runtime.consoleAPICalled",
    "Runtime.exceptionThrown",
    "Log.entryAdded",
    "Network.requestWillBeSent",
    "Page.javascriptDialogOpening",
}
TEXTS = """var texts = (selector) => [...document.querySelectorAll(selector)]
    .filter((element) => element.checkVisibility()).map((element) => element.textContent);"""


class Tab:
    """The DevTools protocol: JSON messages, each ended by a zero byte."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.unread, self.count, self.session = b"", 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.size("1300 900")
        self.call("Page.navigate", url=url)
        self.evaluate("""new Promise((done) =>
            document.readyState === "complete" ? done() : addEventListener("load", () => done()))""")
        self.evaluate(TEXTS)

    def receive(self):
        while b"\0" not in self.unread:
            more = self.browser.stdout.read1()
            if not more:
                sys.exit("Chromium ended early")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        requested = message.get("params", {}).get("request", {}).get("url")
        is_fault = message.get("method") in FAULTS and requested != self.url
        if is_fault or "error" in message:
            sys.exit(f"fault: {message}")
        return message

    def call(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params, **self.session}
        self.browser.stdin.write(json.dumps(message).encode() + b"\0")
        self.browser.stdin.flush()
        while (answer := self.receive()).get("id") != self.count:
            pass
        return answer["result"]

    def evaluate(self, code):
        answer = self.call(
            "Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            sys.exit(f"{code}: {answer['result']}")
        return answer["result"].get("value")

    def size(self, words):
        width, height = map(int, words.split())
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def click(self, selector):
        point = self.evaluate(f"""{{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{ block: "center" }});
            const box = element.getBoundingClientRect();
            ({{ x: box.x + box.width / 2, y: box.y + box.height / 2 }}) }}""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call(
                "Input.dispatchMouseEvent",
                type=kind,
                button="left",
                clickCount=1,
                **point,
            )

    def type(self, text):
        self.call("Input.insertText", text=text)

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            self.call(
                "Input.dispatchKeyEvent",
                type=kind,
                key=key,
                text="\r" if key == "Enter" else "",
                windowsVirtualKeyCode=KEYS[key],
            )

    def print(self, code):
        value = self.evaluate(code)
        print(*(value if isinstance(value, list) else [value]), sep="\t", flush=True)

    def picture(self, path):
        page = self.call("Page.getLayoutMetrics")["cssContentSize"]
        shot = self.call(
            "Page.captureScreenshot",
            clip={**page, "scale": 1},
            captureBeyondViewport=True,
        )
        pathlib.Path(path).write_bytes(base64.b64decode(shot["data"]))


def main():
    signal.signal(
        signal.SIGALRM, lambda *_: sys.exit("Chromium did not answer in time")
    )
    signal.alarm(120)
    flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
    # Chromium reads descriptor 3 and writes 4, and ends when they close.
    start = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "-"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [*start, *flags, f"--user-data-dir={profile}"]
        browser = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        try:
            tab = Tab(browser, pathlib.Path(sys.argv[1]).resolve().as_uri())
            for line in sys.stdin.read().splitlines():
                action, _, argument = line.partition(" ")
                getattr(tab, action)(argument)
            tab.evaluate("new Promise((done) => setTimeout(done, 200))")
        finally:
            browser.terminate()
            browser.wait()


if __name__ == "__main__":
    main()
