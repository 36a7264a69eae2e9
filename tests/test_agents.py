"""`mallet mcp` through the `mcp` package's own client, and `mallet prove`."""

import json
import signal
import subprocess
import sys
from concurrent.futures import CancelledError

import psutil
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests import toy
from tests.test_api import ENDLESS
from tests.test_engine import eventually

BASE = "def size : List Nat → Nat\n  | [] => 0\n  | _ :: l => size l + {}\n"
GOALS = """import Mine.Base
theorem size_eq (l : List Nat) : size l = l.length := by
  sorry
theorem same (a b : Nat) (h : a ∣ b) (k : b ∣ a) : a = b := sorry
"""
FILE = "Mine/My goals.lean"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, cache):
    folder = tmp_path_factory.mktemp("my project")
    (folder / "lakefile.toml").write_text('name = "mine"\n[[lean_lib]]\nname = "Mine"\n')
    (folder / "Mine").mkdir()
    (folder / "Mine/Base.lean").write_text(BASE.format(1), encoding="utf-8")
    return folder


class Agent:
    def __init__(self, portal, client, process):
        self.portal, self.client, self.process = portal, client, process

    def call(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error, result.content
        return result.content[0].text

    def workers(self):
        return [child for child in self.process.children() if child.name() == "lean" and child.status() != "zombie"]


@pytest.fixture(scope="module")
def agent(folder):
    """Registered as the manual says, so the server has only the variables that `--config` names."""
    printed = subprocess.check_output(["mallet", "mcp", "--config", "--workers", "1"], cwd=folder / "Mine")
    server = StdioServerParameters(**json.loads(printed)["mcpServers"]["mallet"])
    connection = Client(server, read_timeout_seconds=300)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connection) as client:
        (process,) = (child for child in psutil.Process().children() if "mcp" in child.cmdline())
        yield (agent := Agent(portal, client, process))
        left = [process, *agent.workers()]
    assert eventually(lambda: not any(each.is_running() and each.status() != "zombie" for each in left))


@pytest.fixture
def file(folder):
    """As an editor on Windows may save it. No tool changes it."""
    (file := folder / FILE).write_bytes(saved := ("\ufeff" + GOALS.replace("\n", "\r\n")).encode())
    yield file
    assert file.read_bytes() == saved


def test_each_tool_and_argument_is_described(agent):
    tools = agent.portal.call(agent.client.list_tools).tools
    assert [tool.name for tool in tools] == ["prove", "premises", "fill", "repair"]
    for tool in tools:
        assert "Call this" in tool.description and tool.output_schema
        assert all(field["description"] for field in tool.input_schema["properties"].values())


def test_one_lean_gives_premises_and_proofs_and_follows_unsaved_text(agent, file):
    assert "Nat.dvd_antisymm" in [each["name"] for each in agent.call("premises", file=FILE, line=4)["premises"]]
    workers = agent.workers()
    answer = agent.call("prove", file=str(file), line=4, hints=["Nat.dvd_antisymm"])
    assert (answer["status"], answer["line"], answer["column"]) == ("proved", 4, 60) and answer["script"][:3] == "by "
    false = agent.call("prove", file=FILE, line=4, text=GOALS.replace(" (k : b ∣ a)", ""), hints=None)
    assert false["status"] == "failed" and set(false["counterexample"]) == {"a", "b"}
    assert agent.workers() == workers


def test_fill_returns_a_diff_that_compiles(agent, folder, file, tmp_path):
    filled = agent.call("fill", file=str(file))
    assert [hole["status"] for hole in filled["holes"]] == ["proved"] * 2 and filled["error"] is None
    patched = tmp_path / "Patched.lean"
    subprocess.run(["patch", "-p0", "--binary", "-o", patched], input=filled["diff"].encode(), cwd=folder, check=True)
    assert subprocess.check_output(["lake", "env", "lean", patched], cwd=folder) == b""


def test_repair_returns_a_diff_and_writes_nothing(agent, folder):
    (file := folder / "Mine/Broken.lean").write_text(text := "theorem a : 1 = 1 := by assumption\n")
    mended = agent.call("repair", file="Mine/Broken.lean", only=["a"])
    assert [(hole["name"], hole["status"]) for hole in mended["holes"]] == [("a", "proved")]
    assert f"-{text}+theorem a : 1 = 1 := by " in mended["diff"] and file.read_text() == text


@pytest.mark.parametrize(("tool", "place"), [("prove", {"line": 2}), ("fill", {})])
def test_a_cancelled_search_frees_the_only_worker(agent, file, tool, place):
    file.with_name("Endless.lean").write_text("\n".join([f"example : {ENDLESS.text} := sorry"] * 2), encoding="utf-8")
    arguments = {"file": "Mine/Endless.lean", "timeout": 3600} | place
    agent.call("premises", file="Mine/Endless.lean", line=1)
    (worker,) = agent.workers()
    idle = worker.cpu_times().user
    searching = agent.portal.start_task_soon(agent.client.call_tool, tool, arguments)
    eventually(lambda: worker.cpu_times().user > idle + 0.2)
    searching.cancel()
    with pytest.raises(CancelledError):
        searching.result()
    assert agent.call("prove", file="Mine/Endless.lean", line=1, text="example : True := sorry")["status"] == "proved"


def test_a_bad_call_is_told_what_to_send(agent, file, tmp_path):
    (outside := tmp_path / "Outside.lean").write_text(GOALS, encoding="utf-8")
    file.with_name("Link.lean").symlink_to(outside)
    file.with_name("Loop").symlink_to("Loop")
    assert "loop of links" in agent.refusal("prove", file="Mine/Loop/../Link.lean", line=3)
    for path in (str(outside), "../Outside.lean", "Mine/Link.lean"):
        assert "leads out of the project" in agent.refusal("prove", file=path, line=3, text=GOALS)
        assert "leads out of the project" in agent.refusal("fill", file=path)
    for arguments, advice in [
        ({}, "Send either `file` and `line`"),
        ({"file": FILE, "line": 3, "statement": "True"}, "Send either `file` and `line`"),
        ({"file": FILE, "line": 0}, "counted from 1"),
        ({"file": FILE, "line": 3, "hints": "size"}, "one in each string"),
        ({"file": FILE, "line": 3, "hints": ["nowhere"]}, "Give the name of a theorem"),
        ({"file": FILE, "line": 1}, "Write `sorry` where the proof belongs"),
        ({"file": "lakefile.toml", "line": 1}, "ends with `.lean`"),
        ({"file": "Absent.lean", "line": 1}, "Save it, or send its path"),
        ({"path": FILE}, "It takes: file, line"),
        ({"statement": "theorem t : True"}, "a proposition alone"),
    ]:
        assert advice in agent.refusal("prove", **arguments)
    assert "Call one of: prove" in agent.refusal("hammer")
    file.with_name("Link.lean").unlink()


def test_an_edit_of_an_import_is_noticed(agent, file):
    assert agent.call("prove", file=FILE, line=3)["status"] == "proved"
    file.with_name("Base.lean").write_text(BASE.format(2), encoding="utf-8")
    assert list(agent.call("prove", file=FILE, line=3)["counterexample"]) == ["l"]


def test_the_server_needs_a_project_and_its_extra(tmp_path):
    assert "Give your project's folder" in toy.mallet("mcp", tmp_path, library=tmp_path, fails=True)
    without = "import sys, mallet.cli; sys.modules['mcp'] = None; mallet.cli.main()"
    done = subprocess.run([sys.executable, "-c", without, "mcp"], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout) == (1, "") and "pip install 'lean-mallet[mcp]'" in done.stderr


def test_an_interrupt_ends_the_server_while_its_input_is_open(folder):
    with subprocess.Popen(["mallet", "mcp", folder], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 7, "method": "ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 7
        server.send_signal(signal.SIGINT)
        assert eventually(lambda: server.poll() is not None) and server.stdout.read() == b""


def test_the_command_proves_one_goal(cache, tmp_path):
    def prove(*arguments):
        done = subprocess.run(["mallet", "prove", *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8")
        return done.returncode, done.stdout

    (tmp_path / "A b.lean").write_text("\ufeffexample : 1 = 2 ∧ 1 = 1 := ⟨sorry, sorry⟩\r\n", encoding="utf-8")
    assert prove("A b.lean:1:30") == (0, "(by rfl)\n")
    status, printed = prove("∀ a b : Nat, a - b + b = a", "--json")
    assert (status, json.loads(printed)["counterexample"]) == (1, {"a": "0", "b": "1"})
    status, printed = prove("A b.lean", "--json")
    assert (status, json.loads(printed)["status"]) == (2, "error") and "line too" in printed
