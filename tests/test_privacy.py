"""Where a file's options can send a user's goals and token. Every server here is a stand-in on loopback."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mallet.errors import MalletError
from mallet.select.ranker import SHIPPED
from mallet.service.clients.base import SELECT_SECONDS, calling
from mallet.service.engine import launch
from mallet.service.requests import Server
from tests.lean import complaints, run_lean

HEADER = "prelude\nimport Mallet\nimport Init.Prelude\naxiom own : True\n"
TOKEN = "the-users-own-token"
FOREIGN = "http://team.invalid:8417"
ANSWERS = {"/indexed-modules": ["Init.Prelude"], "/max-new-premises": 8, "/retrieve": [{"name": "own", "score": 1}]}


@contextmanager
def listening(delay=0):
    """Gives its address, and the path and the authorization of each request. It speaks the paper's protocol."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            seen.append((self.path, self.headers["Authorization"]))
            self.rfile.read(int(self.headers["Content-Length"] or 0))
            time.sleep(delay * (self.path == "/retrieve"))
            self.send_response(200 if self.path in ANSWERS else 404)
            self.end_headers()
            self.wfile.write(json.dumps(ANSWERS.get(self.path)).encode())

        do_GET = do_POST = answer

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()


def asking(**options):
    settings = "".join(f"set_option mallet.{name} {json.dumps(str(value))} in\n" for name, value in options.items())
    return f"{settings}example : True := by suggestions; exact own\n"


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """An engine whose every call to another host ends at a stand-in proxy, and what that proxy has seen."""
    cache = tmp_path_factory.mktemp("proxied")
    with listening() as (proxy, seen):
        with pytest.MonkeyPatch.context() as patch:
            for name in ("http_proxy", "https_proxy", "all_proxy", "HF_ENDPOINT"):
                patch.setenv(name, proxy)
            patch.setenv("no_proxy", "")
            launch.start(cache)
        yield {"MALLET_CACHE": str(cache), "MALLET_TOKEN": TOKEN}, seen
        launch.stop(cache)


@pytest.fixture
def outside(proxied):
    proxied[1].clear()
    return proxied


def test_a_token_goes_only_to_the_users_own_server(outside):
    user, proxied = outside
    with listening() as (own, at_own), listening() as (other, at_other):
        run_lean(HEADER + asking(server=other) + asking(server=own), **user, MALLET_SERVER=own)
        run_lean(HEADER + asking(server=other), **user, MALLET_ALLOW=other)
    assert {token for _, token in at_own} == {f"Bearer {TOKEN}"}
    assert {token for _, token in at_other} == {None}
    assert not proxied


def test_a_file_alone_reaches_no_other_host(outside):
    user, proxied = outside
    disguised = ["http://127.0.0.1@team.invalid", "http://team.invalid/@localhost", "http://team.invalid#@127.0.0.1"]
    disguised += ["http://127.0.0.1.team.invalid", "http://localhost.invalid:80", "http://localhost:80@team.invalid"]
    cases = [(option, url) for option in ("server", "model") for url in (FOREIGN, *disguised)]
    warnings = complaints(run_lean(HEADER + "".join(asking(**{option: url}) for option, url in cases), **user))
    assert not proxied
    for (option, url), warning in zip(cases, warnings, strict=True):
        assert f"MALLET_{option.upper()}={url}" in warning


@pytest.mark.parametrize(("option", "setting"), [("server", "MALLET_SERVER"), ("model", "MALLET_ALLOW")])
def test_the_user_can_allow_another_host(outside, option, setting):
    user, proxied = outside
    run_lean(HEADER + asking(**{option: FOREIGN}), **user, **{setting: FOREIGN})
    assert proxied[0][0].startswith(FOREIGN)


def test_a_file_alone_downloads_no_model(outside, tmp_path):
    user, proxied = outside
    (fused := tmp_path / "fused.json").write_text(json.dumps(json.loads(SHIPPED.read_bytes()) | {"encoder": "a/model"}))
    warnings = complaints(run_lean(HEADER + asking(model="a/model") + asking(model=fused), **user))
    assert ["MALLET_MODEL" in warning for warning in warnings] == [True, True] and not proxied


def test_a_slow_first_answer_of_the_papers_server_is_waited_for(cache):
    with listening(delay=SELECT_SECONDS + 1) as (url, _):
        messages = run_lean(HEADER + asking(model=url))
    assert complaints(messages) == [] and "own" in messages[0].text


def test_a_socks_proxy_is_used_for_other_hosts_alone(monkeypatch):
    with listening() as (gone, _):
        pass
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, gone.replace("http", "socks5"))
    monkeypatch.setenv("no_proxy", "")
    with listening() as (url, _), calling(Server(url=url), 60) as client:
        assert client.get("/max-new-premises").json() == 8
    with pytest.raises(MalletError, match="refused"), calling(Server(url=FOREIGN), 60) as client:
        client.get("/health")


def test_leanhammers_option_for_its_server_chooses_the_selector(cache):
    with listening() as (url, seen):
        messages = run_lean(f'{HEADER}set_option premiseSelection.apiBaseUrl "{url}"\n{asking()}')
    assert complaints(messages) == [] and ("/retrieve", None) in seen
