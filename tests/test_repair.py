"""`mallet repair` mends proofs, and changes nothing else."""

import json
import subprocess

import pytest

from mallet.api.editing.edits import with_line_ends_of
from tests.lean import run_lean

pytestmark = pytest.mark.usefixtures("cache")

BROKEN = """def size : List Nat → Nat
  | [] => 0
  | _ :: l => size l + 1
theorem size_eq (l : List Nat) : size l = l.length := by induction l <;> simp_all [size]
@[deprecated size_eq (since := "then")] theorem old_size (l : List Nat) : size l = l.length := size_eq l

theorem one_tactic (a b : Nat) (h : a ∣ b) (k : b ∣ a) : a ≤ a ∧ a = b := by
  constructor -- é 𝔸
  · exact  Nat.le_refl a
  · omega
theorem one_term (a b : Nat) (h : a < b) : a ≠ b ∧ a ≤ b := ⟨Nat.ne_of_lt  h, h.gone⟩
theorem misspelt (l : List Nat) : size l.reverse = size l := by
  simp only [eq_size, List.length_reversed]
theorem too_long (a : Nat) : a + 0 = a := by
  simp
  rfl
theorem unparsed (a b : Nat) : a + b = b + a ∧ True := by
  refine ⟨?_, trivial⟩
  no_such_tactic [a, b]
opaque Big : Nat → Prop
theorem pending : Big 7 := sorry
theorem hinted : Big 7 ∨ False := by rw [pending]
theorem relabelled (n : Nat) : size [n] = 1 := by
  cases n with
  | zero => rfl
  | next m => rfl
def lengthOf (_ : List Nat) (n : Bool) := n
def lengthOf' (l : List Nat) (n : Nat) := l.length + n
theorem variant : ∃ n, n = lengthOf' [] 1 := ⟨lengthOf [] (1 : Nat), rfl⟩
theorem deprecated (l : List Nat) : l.length = size l := (old_size l).symm
theorem now_false (l : List Nat) : size l ≤ 1 := by simp
theorem bad_statement : size 3 = "three" := rfl
def bad_definition : Nat := "three"
def last (n : Nat) (h : 0 < n) : Fin n := ⟨n - 1, by assumption⟩
example : 2 = 2 := sorry
def beside := include_str "beside.txt"
"""


def repair(*arguments, cwd):
    return subprocess.run(["mallet", "repair", *arguments], cwd=cwd, capture_output=True, check=False)


@pytest.fixture(scope="module")
def repaired(tmp_path_factory, cache):
    """The exit code, the holes by name, and the new text of a file that was saved as on Windows."""
    file = tmp_path_factory.mktemp("my proofs") / "Broken proofs.lean"
    file.write_bytes(("\ufeff" + BROKEN.replace("\n", "\r\n")).encode())
    file.with_name("beside.txt").touch()
    done = repair("--write", "--json", file, cwd=file.parent)
    report = json.loads(done.stdout)
    assert (report["format"], report["files"][0]["error"]) == ("mallet-repair", None)
    return done.returncode, {hole["name"]: hole for hole in report["files"][0]["holes"]}, file.read_bytes().decode()


def test_it_writes_what_it_mended_and_exits_with_1_while_an_error_remains(repaired):
    code, holes, text = repaired
    left = {"now_false": "failed", "bad_statement": "skipped", "bad_definition": "skipped"}
    names = ["one_tactic", "one_term", "misspelt", "too_long", "unparsed", "hinted", "relabelled", "variant", "last"]
    mended = dict.fromkeys(names, "proved")
    assert code == 1
    assert {name: hole["status"] for name, hole in holes.items()} == mended | left | {"deprecated": "renamed"}
    lines = text.split("\r\n")
    errors = [each for each in run_lean(text.partition("def beside")[0]) if each.severity == "error"]
    assert {lines[each.line - 1].split()[1] for each in errors} == set(left)


def test_only_the_smallest_pieces_change(repaired):
    *_, text = repaired
    assert "\n" not in text.replace("\r\n", "")
    gone = [line for line in BROKEN.split("\n") if line not in text.split("\r\n")]
    words = ["· omega", "h.gone", "length_reversed", "rfl", "no_such_tactic", "rw [pending]", "| next"]
    words += ["⟨lengthOf []", "(old_size l)", "by assumption"]
    assert len(gone) == len(words) and all(word in line for word, line in zip(words, gone, strict=True))
    for kept in [":= ⟨Nat.ne_of_lt  h, ", "[size_eq, List.length_reverse]", "(size_eq l).symm", ":= ⟨n - 1, by"]:
        assert kept in text
    assert "| succ m => rfl" in text and "⟨lengthOf' [] (1 : Nat), rfl⟩" in text


def test_it_says_why_a_declaration_is_left(repaired):
    _, holes, _ = repaired
    assert list(holes["now_false"]["counterexample"]) == ["l"] and "statement is false" in holes["now_false"]["message"]
    assert "statement has an error" in holes["bad_statement"]["message"]
    assert "in a definition" in holes["bad_definition"]["message"] and "mismatch" in holes["bad_definition"]["cause"]


def test_a_folder_is_mended_past_an_import_that_stays_broken_and_is_not_written(tmp_path):
    texts = {
        "Base": "def two := 2\ntheorem base : two = 2 := by omega\ntheorem wrong : two = 3 := by decide\n",
        "Later": "import Mine.Base\ntheorem later : two + 1 = 3 := by assumption\n",
    }
    (tmp_path / "lakefile.toml").write_text('name = "mine"\n[[lean_lib]]\nname = "Mine"\n')
    (tmp_path / "Mine").mkdir()
    for name, text in texts.items():
        (tmp_path / f"Mine/{name}.lean").write_text(text)
    done = repair("Mine", cwd=tmp_path)
    said = [line.split(": ", 2)[2] for line in done.stderr.decode().splitlines() if line.startswith("mallet: ")]
    assert (done.returncode, said) == (1, ["base: Mended.", "wrong: The statement is false.", "later: Mended."])
    assert all((tmp_path / f"Mine/{name}.lean").read_text() == text for name, text in texts.items())
    subprocess.run(["patch", "-p0"], input=done.stdout, cwd=tmp_path, check=True)
    (base := tmp_path / "Mine/Base.lean").write_bytes(base.read_bytes().partition(b"theorem wrong")[0])
    subprocess.run(["lake", "build", "Mine.Later"], cwd=tmp_path, check=True)


def test_only_the_named_declaration_is_mended_and_a_change_that_harms_is_left_out(tmp_path):
    counted = "/-- info: 'N.a' depends on axioms: [sorryAx] -/\n#guard_msgs in #print axioms N.a\n"
    theorems = [f"theorem N.{name} : 1 = 1 := by assumption\n" for name in "abc"]
    (file := tmp_path / "Some.lean").write_text("".join(theorems) + counted)
    done = repair("--write", "--only", "a", "--only", "N.b", file, cwd=tmp_path)
    assert done.returncode == 1 and b"N.a: The change that was found would bring another error." in done.stderr
    assert [theorem in file.read_text() for theorem in theorems] == [True, False, True]


def test_each_line_keeps_its_own_end():
    assert with_line_ends_of("a\r\nb\nc\r\nd\r\ne", "a\nb\nx\ny\nd\ne") == "a\r\nb\nx\r\ny\r\nd\r\ne"
