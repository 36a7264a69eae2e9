"""The real `lean-lsp-mcp`, as a client of `mallet serve`."""

import asyncio
import os

from mcp import Client, StdioServerParameters

from mallet.lean.programs import SOURCES
from tests.lean import search_path
from tests.test_server import serving

# The server has the same `double`, from `Definitions`.
TEXT = """prelude
import Init.Data.Nat.Basic
def double (n : Nat) : Nat := n + n
example (a b : Nat) : a * b = b * a := by
  sorry
example (a : Nat) : double a = a + a := by
  sorry
"""


def test_it_gets_premises_for_goals_with_notation(library, tmp_path):
    async def premises(url, lines):
        # Without LEAN_HAMMER_URL, it would call a public server.
        own = {"LEAN_HAMMER_URL": url, "LEAN_PROJECT_PATH": str(tmp_path), "LEAN_LOG_LEVEL": "ERROR"}
        async with Client(StdioServerParameters(command="lean-lsp-mcp", env=os.environ | own)) as client:
            places = [{"file_path": str(file), "line": line, "column": 3} for line in lines]
            answers = [await client.call_tool("lean_hammer_premise", place) for place in places]
        assert not any(answer.is_error for answer in answers), answers
        return [[item["name"] for item in answer.structured_content["items"]] for answer in answers]

    (tmp_path / "lakefile.toml").write_text('name = "goals"\n')
    (tmp_path / "lean-toolchain").write_bytes((SOURCES / "lean-toolchain").read_bytes())
    (file := tmp_path / "Goals.lean").write_text(TEXT, encoding="utf-8")
    with serving("Definitions", "--notation", LEAN_PATH=search_path(library)) as url:
        product, unfolding = asyncio.run(premises(url, [5, 7]))
    assert product[0] == "Nat.mul_comm" and "double" in unfolding
