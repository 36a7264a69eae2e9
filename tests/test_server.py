"""`mallet serve`, with Mallet and with LeanHammer's protocol as its clients."""

import asyncio
import http.client
import json
import os
import select
import subprocess
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from fastapi import Response
from hypothesis import given, settings
from hypothesis import strategies as st

from mallet.index.facts import Fact
from mallet.service.gate import MAX_BODY_BYTES, MAX_OPEN_REQUESTS, Access, Gate
from tests import toy
from tests.lean import compile_module, complaints, run_lean, scripts, search_path, suggested
from tests.test_engine import INSTANCE

ALICE, BOB = "a" * 16, "b" * 16
LABEL, COMMENT = "alice@example.invalid", "a-token-that-was-withdrawn"
DIGEST = "0" * 32
ROUTES = ["/v1/select", "/v1/upload", "/v1/lacking", "/v1/prove", "/retrieve"]
LOCAL = """prelude
import Mallet
import Toy
opaque Pink : Nat → Prop
axiom Pink.of_red {n} : Red n → Pink n
"""


@contextmanager
def serving(*arguments, **environment):
    command = ["mallet", "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def server(tmp_path_factory, library):
    """It has `Definitions`, and lacks `Toy`."""
    tokens = tmp_path_factory.mktemp("server") / "the tokens"
    tokens.write_bytes(f"\ufeff{ALICE} {LABEL}\r\n\r\n# {COMMENT}\r\n  {BOB}\t# Bob Müller\r\n".encode())
    with serving("Definitions", "--tokens", tokens, LEAN_PATH=search_path(library)) as url:
        yield url


@pytest.fixture(scope="module")
def alice(server):
    with httpx.Client(base_url=server, headers={"Authorization": f"Bearer {ALICE}"}, timeout=60) as client:
        yield client


def answered(client, route):
    line = f'mallet_requests_total{{route="{route}",status="200"}} '
    return float((client.get("/metrics").text.partition(line)[2] or "0").split()[0])


def test_lean_gets_premises_and_proofs_from_the_server(server, alice, library):
    chosen = {"LEAN_PATH": search_path(library), "MALLET_SERVER": f"{server}/", "MALLET_TOKEN": ALICE}
    text = f'{LOCAL}set_option mallet.server "{server}"\nexample (h : Red 1) : Pink (1 + 1) := by\n'
    names = suggested(text + "  suggestions", **chosen)
    assert {"Pink.of_red", "Red.succ"} <= set(names) and answered(alice, "/v1/upload") == 1
    messages = run_lean(text + '  hammer (schedule := "auto") (timeout := 60)', **chosen)
    assert complaints(messages) == [] and scripts(messages)
    assert answered(alice, "/v1/prove") and answered(alice, "/v1/upload") == 1


def test_a_server_that_refuses_costs_a_warning(server, library):
    text = LOCAL + 'example (h : Red 1) : Pink 1 := by hammer (schedule := "auto") (timeout := 60)'
    messages = run_lean(text, LEAN_PATH=search_path(library), MALLET_SERVER=server, MALLET_TOKEN="wrong")
    (warning,) = complaints(messages)
    assert "401" in warning and "MALLET_TOKEN" in warning and scripts(messages)


def test_a_server_of_the_papers_kind_is_a_selector(server, alice, library):
    before, model = answered(alice, "/retrieve"), server.replace("//", f"//alice:{ALICE}@")
    text = LOCAL + "example (h : Red 1) : Pink 2 := by suggestions"
    assert {"Pink.of_red", "Red.succ"} <= set(suggested(text, LEAN_PATH=search_path(library), MALLET_MODEL=model))
    assert answered(alice, "/retrieve") == before + 1


def test_one_users_premises_never_reach_another(alice):
    def ask(token, **fields):
        query = {"library": 1, "goal": [256], "count": 8} | fields
        return alice.post("/v1/select", json=query, headers={"Authorization": f"Bearer {token}"})

    imported, local = (Fact.of_theorem(name, [256], [], len(name)).model_dump(by_alias=True) for name in ("x", "yy"))
    alice.post("/v1/upload", json={"digest": DIGEST, "facts": [imported]}).raise_for_status()
    assert sorted(ask(ALICE, modules=[DIGEST], locals=[7], facts=[[7, local]]).json()["names"]) == ["x", "yy"]
    assert ask(BOB).status_code == 409
    assert ask(BOB, modules=[DIGEST]).status_code == 410
    assert ask(BOB, modules=[], locals=[7]).status_code == 409
    assert ask(BOB, modules=[]).json()["names"] == []


def test_the_papers_protocol(alice):
    def retrieve(k=8, **fields):
        found = alice.post("/retrieve", json={"state": "n : Nat\n⊢ Eq (wrap n) n", "k": k} | fields).json()
        assert [each["score"] for each in found] == sorted((each["score"] for each in found), reverse=True)
        return [each["name"] for each in found]

    modules, premises = (alice.get(f"/indexed-{kind}").json() for kind in ("modules", "premises"))
    assert alice.get("/max-new-premises").json() == 2048 and "double" in premises
    own = [modules.index("Definitions"), 10**9, "Unknown"]
    as_the_client_sends = {"local_premises": [], "new_premises": [], "caller_in_module_system": False}
    assert retrieve(imported_modules=own, imported_all_modules=[], **as_the_client_sends)[0] == "wrap_eq"
    assert retrieve()[0] == retrieve(imported_modules=["Definitions.lean"])[0] == "wrap_eq"
    assert retrieve(local_premises=[premises.index("wrap_eq")]) == retrieve(local_premises=["wrap_eq"]) == ["wrap_eq"]
    assert retrieve(imported_modules=[]) == retrieve(k=0) == [] and len(retrieve(k=10**6)) <= 1024
    new = {"name": "mine", "decl": "theorem mine (k : Nat) : Eq (wrap k) k"}
    assert "mine" in retrieve(new_premises=[new]) and "mine" not in retrieve()
    assert retrieve(k=1024, new_premises=[new | {"name": "wrap_eq"}]).count("wrap_eq") == 1


EXPOSURE = """module
prelude
public import Init.Prelude
public section
@[expose] def shown (n : Nat) : Nat := n
def hidden (n : Nat) : Nat := n
private def secret (n : Nat) : Nat := n
structure Box where size : Nat
def Box.grow (box : Box) : Box := ⟨Nat.succ box.size⟩
def Nat.grow (n : Nat) : Nat := Nat.succ n
theorem shown_eq (n : Nat) : Eq (shown n) n := rfl
structure Map where toFun : Nat → Nat
def shift : Map := ⟨Nat.succ⟩
axiom Fine : Nat → Prop
axiom Map.fine (f : Map) (n : Nat) : Fine (f.toFun n)
theorem fine_succ (n : Nat) : Fine (Nat.succ n) := shift.fine n
"""


def test_a_definition_is_returned_where_the_caller_can_unfold_it(tmp_path, cache):
    def definitions(state="n : Nat\n⊢ Eq (shown (hidden (secret n))) (mine n)", **fields):
        found = httpx.post(f"{url}/retrieve", json={"state": state, "k": 1024} | fields).json()
        assert [each["score"] for each in found] == sorted((each["score"] for each in found), reverse=True)
        names = [each["name"] for each in found]
        assert len(set(names)) == len(names)
        return [name for name in names if name.endswith(("shown", "hidden", "secret", "mine", "grow", "Box"))]

    compile_module(tmp_path, "Exposure", EXPOSURE)
    with serving("Exposure", LEAN_PATH=search_path(tmp_path)) as url:
        # No theorem mentions `hidden`, so it is the likelier to need unfolding.
        assert definitions() == definitions(imported_modules=["Exposure"]) == ["hidden", "shown"]
        assert definitions(imported_modules=["Init.Prelude"]) == []
        premises = httpx.get(f"{url}/indexed-premises").json()
        assert definitions(local_premises=[premises.index("hidden")]) == ["hidden"]
        assert definitions(caller_in_module_system=True) == ["shown"]
        assert definitions(caller_in_module_system=True, imported_all_modules=["Exposure"]) == ["hidden", "shown"]
        new = [{"name": "mine", "decl": "/-- Mine. -/\ndef mine (n : Nat) : Nat"}]
        assert definitions(imported_modules=[], new_premises=new) == ["mine"]
        assert definitions("b : Box\n⊢ Eq b.grow b") == ["Box.grow"]
        unnamed = httpx.post(f"{url}/retrieve", json={"state": "n : Nat\n⊢ Fine (Nat.succ n)", "k": 32}).json()
        assert "shift" in [each["name"] for each in unnamed]


def test_each_limit_has_its_refusal(alice):
    def refusal(route, **request):
        answer = alice.post(route, **request)
        return answer.status_code, answer.json()["detail"]

    deep = json.loads('["not",' * 400 + '["true"]' + "]" * 400)
    call = {"problem": INSTANCE, "slices": ["z3"], "millis": 10_000}
    assert "300 deep" in refusal("/v1/prove", json=call | {"problem": {"symbols": [], "facts": [deep]}})[1]
    assert "60000 ms" in refusal("/v1/prove", json=call | {"millis": 10**6})[1]
    assert "unknown prover" in refusal("/v1/prove", json=call | {"slices": ["/bin/true"]})[1]
    assert "1024" in refusal("/v1/select", json={"library": 1, "goal": [], "count": 1025})[1]
    assert refusal("/retrieve", content=iter([b"{}"]))[0] == 411
    assert refusal("/retrieve", json={}, headers={"Origin": "http://localhost:1"})[0] == 403
    assert refusal("/retrieve", json={}, headers={"Authorization": "Bearer guess"})[0] == 401
    assert [refusal(f"/v1/{route}", json={})[0] for route in ("index", "learn", "stop")] == [404] * 3


def test_a_label_or_a_comment_is_no_token(alice):
    def status(token):
        return alice.get("/max-new-premises", headers={"Authorization": f"Bearer {token}"}).status_code

    assert [status(token) for token in (ALICE, BOB, LABEL, COMMENT)] == [200, 200, 401, 401]


def test_a_large_body_is_refused_and_stalled_ones_block_nobody(alice):
    def begin(length):
        connection = http.client.HTTPConnection(alice.base_url.host, alice.base_url.port, timeout=60)
        connections.callback(connection.close)
        headers = {"Authorization": f"Bearer {BOB}", "Content-Length": length}
        connection.request("POST", "/retrieve", b"{", headers)
        return connection

    with ExitStack() as connections:
        assert begin(MAX_BODY_BYTES + 1).getresponse().status == 413
        stalled = [begin(10) for _ in range(2 * MAX_OPEN_REQUESTS)]
        dropped, _, _ = select.select([connection.sock for connection in stalled], [], [], 60)
        assert alice.post("/retrieve", json={"state": "⊢ True", "k": 1}).status_code == 200
        assert b" 408 " in dropped[0].recv(100)


def test_a_long_queue_is_refused_at_once():
    async def statuses():
        async def slow(scope, receive, send):
            await released.wait()
            await Response()(scope, receive, send)

        released = asyncio.Event()
        gate = Gate(slow, Access([], is_loopback=True))
        async with httpx.AsyncClient(transport=httpx.ASGITransport(gate), base_url="http://localhost") as client:
            calls = [asyncio.create_task(client.post("/")) for _ in range(MAX_OPEN_REQUESTS + 1)]
            await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
            released.set()
            return sorted(answer.status_code for answer in await asyncio.gather(*calls))

    assert asyncio.run(statuses()) == [200] * MAX_OPEN_REQUESTS + [503]


def test_without_tokens_it_serves_loopback_alone(library):
    assert "--allow-anyone" in toy.mallet("serve", "--host", "0.0.0.0", library=library, fails=True)
    with serving() as url:
        assert url.startswith("http://127.0.0.1:") and httpx.get(f"{url}/indexed-modules").json() == []
        assert httpx.get(f"{url}/indexed-modules", headers={"Host": "page.invalid"}).status_code == 403


ATOMS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(codec=None), max_size=8)
JSON = st.recursive(ATOMS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner))
NUMBERS = st.lists(st.integers(0, 2**29 - 1) | st.integers(0, 600), max_size=6)
FACTS = st.builds(Fact, name=st.text(max_size=4), features=NUMBERS, premises=NUMBERS).map(
    lambda fact: fact.model_dump(by_alias=True)
)
FITTING = {
    "library": st.integers(0, 3),
    "modules": st.lists(st.just("1" * 32), max_size=2),
    "digest": st.just("1" * 32),
    "digests": st.just([DIGEST]),
    "goal": NUMBERS,
    "count": st.integers(0, 9),
    "k": st.integers(),
    "state": st.text(),
    "locals": st.lists(st.integers(0, 1), max_size=3),
    "facts": st.lists(FACTS, max_size=3) | st.tuples(st.tuples(st.just(0), FACTS), st.tuples(st.just(1), FACTS)),
    "new_premises": st.lists(st.fixed_dictionaries({"name": st.text(max_size=2), "decl": st.text()}), max_size=3),
    "problem": st.fixed_dictionaries({"symbols": st.lists(JSON, max_size=2), "facts": st.lists(JSON, max_size=2)}),
    "slices": st.just(["z3"]),
    "millis": st.just(1000),
}
SPOILED = st.builds(
    dict.__or__, st.fixed_dictionaries(FITTING), st.dictionaries(st.sampled_from(sorted(FITTING)), JSON, max_size=1)
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from(ROUTES), (SPOILED | JSON).map(lambda body: json.dumps(body).encode()) | st.binary())
def test_no_body_gives_a_500(alice, route, body):
    assert alice.post(route, content=body, headers={"Content-Type": "application/json"}).status_code < 500
