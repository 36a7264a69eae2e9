"""`hammer` through the real language server."""

import json
import subprocess
from itertools import count
from pathlib import Path

import pytest

from mallet.service.engine import launch
from tests.lean import complaints, run_lean
from tests.test_engine import eventually, provers_of

ROOT = Path(__file__).parents[1]
URI = (ROOT / "Unsaved.lean").as_uri()
PROVABLE = """import Mallet
def size : List Nat → Nat | [] => 0 | _ :: l => size l + 1
example (l : List Nat) : size l = l.length ∧ "𝔸" = "𝔸" := by refine ⟨?_, rfl⟩; hammer
"""
ENDLESS = """import Mallet
example (x y z : Int) : x * x * x + y * y * y + z * z * z ≠ 114 := by hammer (schedule := "z3") (timeout := 3600)
"""


class Editor:
    def __init__(self, server):
        self.server, self.numbers, self.version = server, count(), 0
        self.ask("initialize", processId=None, rootUri=ROOT.as_uri(), capabilities={})
        self.tell("initialized")
        self.tell(
            "textDocument/didOpen", textDocument={"uri": URI, "languageId": "lean4", "version": 0, "text": ENDLESS}
        )

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def tell(self, method, **params):
        self.send(method=method, params=params)

    def ask(self, method, **params):
        self.send(id=(number := next(self.numbers)), method=method, params=params)
        while True:
            length = int(self.server.stdout.readline().split()[1])
            message = json.loads(self.server.stdout.read(length + 2))
            if message.get("id") == number and "method" not in message:
                return message["result"]

    def type(self, text):
        self.version += 1
        document = {"uri": URI, "version": self.version}
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])


@pytest.fixture
def editor(cache):
    with subprocess.Popen(["lake", "serve"], cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        yield Editor(server)


def test_an_edit_ends_the_search_and_the_code_action_compiles(editor, cache):
    address = launch.start(cache)
    (prover,) = eventually(lambda: provers_of(address))
    editor.type(PROVABLE)
    assert eventually(lambda: not prover.is_running())
    editor.ask("textDocument/waitForDiagnostics", uri=URI, version=editor.version)
    # The protocol counts in UTF-16.
    before = PROVABLE.splitlines()[2].removesuffix("hammer")
    place = {"line": 2, "character": len(before.encode("utf-16-le")) // 2}
    asked = {"textDocument": {"uri": URI}, "range": {"start": place, "end": place}, "context": {"diagnostics": []}}
    (action,) = editor.ask("textDocument/codeAction", **asked)
    (edit,) = action["edit"]["documentChanges"][0]["edits"]
    assert edit["range"] == {"start": place, "end": place | {"character": place["character"] + len("hammer")}}
    assert complaints(run_lean(PROVABLE.replace("hammer", edit["newText"]).replace("import Mallet", ""))) == []
