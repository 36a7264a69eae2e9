"""What to do about a goal that was not read as its author meant. Lean's own messages assume an editor."""

import re

from mallet.api.goals import Goal, Result, Statement

STATEMENT_FORM = "Give a proposition alone, with its variables after `∀`, as in `∀ n : Nat, n < n + 1`."
#: How a worker's error begins, and the advice for it.
ADVICE = {
    "statement:": f"{STATEMENT_FORM} Give the imports that it needs too: `ℕ`, for one, is Mathlib's.",
    "No tactic or `sorry`": "Write `sorry` where the proof belongs, and give that line.",
}
VARIABLES = re.compile(r"^(\S.*?) :(?: |$)", re.MULTILINE)


def advised(error: str) -> str:
    return "\n".join([error, *(advice for start, advice in ADVICE.items() if error.startswith(start))])


def _misreading(goal: Goal, state: str) -> str | None:
    context, _, target = state.partition("⊢")
    # A statement binds nothing before its colon, so these are Lean's automatic variables.
    if isinstance(goal, Statement) and (names := " ".join(VARIABLES.findall(context)).split()):
        listed = ", ".join(f"`{name}`" for name in names)
        return f"Lean does not know {listed}, and took each for a variable. If one is not, give its import."
    if re.search(r"(?<![\w.])sorry(?![\w'])", target):
        return "The goal has a `sorry` in it, as it does when its statement has an error. Put that right first."
    return None


def message_of(result: Result) -> str:
    """Why the goal is not proved, after any sign that it is not the goal that was meant."""
    if result.status in ("failed", "skipped") and (misreading := _misreading(result.goal, result.state)):
        return f"{misreading}\n{result.message}"
    return result.message
