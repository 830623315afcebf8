"""The server and its messages, with no browser."""

import asyncio
import base64
import json
import queue
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp
import numpy as np
import pandas as pd
import pytest
from jupyter_client.manager import run_kernel
from viewer import clusters
from viewer.browsing import PATIENCE

import motes
from motes import limits
from motes.figure.figure import link_of
from motes.viewer.server import Server
from motes.viewer.session import Session

DIGITS = Path(__file__).parents[2] / "examples" / "digits.csv"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": base64.b64encode(bytes(16)).decode(),
}


@pytest.fixture(scope="module")
def url():
    with closing(Server(link_of(clusters.figure()))) as server:
        yield server.url


def status(url, path, **headers):
    address = urlsplit(url)
    with closing(HTTPConnection(address.netloc, timeout=PATIENCE)) as connection:
        connection.request("GET", path.replace("TOKEN", address.query), headers=headers)
        return connection.getresponse().status


def header(data):
    return json.loads(data[4 : 4 + int.from_bytes(data[:4], "little")])


def converse(url, *texts):
    """The answer to each text, or None where the server hangs up."""

    async def talk():
        async with (
            aiohttp.ClientSession() as client,
            client.ws_connect(url.replace("/?", "/socket?")) as channel,
        ):
            answers = []
            for text in texts:
                await channel.send_str(text)
                answer = await channel.receive(PATIENCE)
                binary = answer.type == aiohttp.WSMsgType.BINARY
                answers.append(header(answer.data) if binary else None)
            return answers

    return asyncio.run(talk())


@pytest.mark.parametrize(
    ("path", "headers", "admitted"), [("/", {}, 200), ("/socket", UPGRADE, 101)]
)
def test_only_its_own_page_with_the_token_is_admitted(url, path, headers, admitted):
    own = f"{path}?TOKEN"
    assert status(url, own, **headers) == admitted
    assert status(url, own, **headers, Host="localhost:9", Origin="http://localhost:9") == admitted
    for query in ("", "?token=", "?TOKENx", "?token=%C3%A9"):
        assert status(url, path + query, **headers) == 403
    for host in ("other.example", "localhost.other.example", "localhost:1.other.example"):
        assert status(url, own, **headers, Host=host) == 403
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        assert status(url, own, **headers, Origin=origin) == 403


@pytest.mark.parametrize("path", ["/viewer.js", "/static/viewer.js", "/../server.py", "/%2e%2e/"])
def test_nothing_is_served_from_disk(url, path):
    assert status(url, f"{path}?TOKEN") == 404


def test_each_run_has_its_own_token_and_binds_to_loopback(url):
    with closing(Server(link_of(clusters.figure()))) as other:
        assert urlsplit(other.url).hostname == "127.0.0.1"
        assert status(other.url, f"/?{urlsplit(url).query}") == 403


def test_a_taken_port_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(motes.MotesError, match=f"Cannot serve on port {port}"):
            clusters.figure().show(port=port, browser=False)


def test_bad_messages_are_refused_and_the_conversation_goes_on(url):
    (scene,) = converse(url, '{"type": "hello"}')
    trace, side = {"type": "trace", "id": 1, "blocks": False}, limits.MAX_VIEWER_SIDE
    views = [
        {"size": 1e9},
        {"size": 10**400},
        {"color": "absent"},
        {"theme": []},
        {"hidden": [-1]},
        {"hidden": 3},
        {"light": {"position": "here"}},
        {"camera": scene["view"]["camera"] | {"fov": float("nan")}},
        {"camera": scene["view"]["camera"] | {"position": [10**400, 0, 0]}},
    ]
    messages = [
        *(trace | {"width": w, "height": h} for w, h in [(side + 1, 1), (side, side), (0, 1)]),
        {"type": "draft", "view": scene["view"], "width": 10**6, "height": 10**6},
        *({"type": "view", "view": scene["view"] | view} for view in views),
        {"type": "inspect", "point": 600},
        {"type": "select", "rows": [0.5]},
        {"type": "recolor", "color": "absent"},
        {"type": "close"},
        [],
    ]
    *refusals, last = converse(url, *map(json.dumps, messages), "{", '{"type": "hello"}')
    assert [answer and answer["type"] for answer in refusals] == ["error"] * (len(messages) + 1)
    assert last["view"] == scene["view"]
    assert converse(url, " " * (limits.MAX_VIEWER_MESSAGE_BYTES + 1)) == [None]


def test_a_cancelled_trace_stops():
    sent = queue.Queue()
    with closing(Session(link_of(clusters.figure()), sent.put)) as session:
        session.receive({"type": "trace", "id": 1, "width": 2800, "height": 2800, "blocks": True})
        passes = [header(sent.get(timeout=PATIENCE))]
        session.receive({"type": "cancel"})
        session.receive({"type": "trace", "id": 2, "width": 8, "height": 8, "blocks": False})
        while passes[-1]["id"] == 1:
            passes.append(header(sent.get(timeout=PATIENCE)))
    assert all(each["pass"] < each["passes"] for each in passes[:-1])


def test_a_point_takes_under_20_bytes_with_every_array_in_use():
    def size(count):
        random = np.random.default_rng(0)
        data = pd.DataFrame(random.random((count + 300, 4)), columns=[*"xyz", "mass"])
        data = data.assign(name=random.choice(list("abc"), len(data)))
        data.loc[10:309, "x"] = np.nan
        with pytest.warns(motes.MotesWarning, match="300"):
            model, sent = link_of(motes.scatter(data, color="name", size="mass")), []
        with closing(Session(model, sent.append)) as session:
            session.receive({"type": "hello"})
        return len(sent[0])

    assert (size(40_000) - size(20_000)) / 20_000 == pytest.approx(19, abs=0.1)


def start(*arguments):
    return subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True)


def address_from(process):
    return next(line.split()[-1] for line in process.stdout if "http://" in line)


def test_the_command_serves_until_it_is_interrupted():
    # A test runner in the background may have been told to ignore interrupts.
    code = "import signal as s, motes.cli as c; s.signal(s.SIGINT, s.default_int_handler); "
    code += "raise SystemExit(c.main())"
    with start("-c", code, "view", DIGITS, "--color", "digit", "--no-browser") as process:
        try:
            (scene,) = converse(address_from(process), '{"type": "hello"}')
            assert (scene["centers"]["length"], scene["ownColor"]) == (3 * 1797, "digit")
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()


def test_a_script_opens_a_browser_and_goes_on_when_the_tab_closes():
    code = "import motes, webbrowser; webbrowser.open = lambda url: print('opened', flush=True); "
    code += f"fig = motes.scatter({str(DIGITS)!r}); fig.show(); print(fig.selection)"
    with start("-c", code) as process:
        try:
            url = address_from(process)

            async def select():
                async with (
                    aiohttp.ClientSession() as client,
                    client.ws_connect(url.replace("/?", "/socket?")) as channel,
                ):
                    await channel.send_json({"type": "select", "rows": [5]})

            asyncio.run(select())
            assert process.wait(PATIENCE) == 0
            assert process.stdout.read().endswith("opened\n[5]\n")
        finally:
            process.kill()


def test_a_kernel_opens_a_browser_when_asked_or_in_spyder_and_does_not_wait():
    """Spyder's kernel is a subclass of this one. qtconsole uses this one, and has to ask."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    code = f"""import motes, webbrowser
webbrowser.open = lambda url: print("opened", url)
fig = motes.scatter([[0, 0, 0]])
fig.show(browser=True)
fig.show(port={port})
kernel = get_ipython().kernel
kernel.__class__ = type("SpyderKernel", (type(kernel),), dict(__module__="spyder_kernels.console"))
fig.show()"""
    printed = []
    with run_kernel(startup_timeout=PATIENCE) as kernel:
        kernel.execute_interactive(
            code,
            timeout=PATIENCE,
            output_hook=lambda m: printed.append(m["content"].get("text", "")),
        )
        first, second, unasked = re.findall(r"opened (\S+)", "".join(printed))
        assert urlsplit(second).port == port
        assert status(first, "/?TOKEN") == status(second, "/?TOKEN") == 200
        assert status(unasked, "/?TOKEN") == 200
