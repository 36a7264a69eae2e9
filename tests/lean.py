"""Runs real Lean on a text, and pastes its suggestions as a user would."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from functools import cache

from mallet.lean.toolchain import Toolchain


@dataclass
class Message:
    severity: str
    text: str
    line: int
    column: int
    end_column: int

    @property
    def script(self):
        if self.text.startswith("Try this:"):
            return self.text.partition("[apply] ")[2].replace("\n  ", "\n")
        return None


@cache
def plugin():
    return f"--plugin={Toolchain.from_environment().package().plugin}"


def run_lean(text, *flags, **environment):
    # The tests state their facts as axioms.
    options = ["-Dweak.mallet.acceptAxioms=true", *([plugin()] if "import Mallet" in text else [])]
    command = ["lean", "--json", "--stdin", *options, *flags]
    done = subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", env=os.environ | environment, timeout=300
    )
    assert done.returncode in (0, 1) and not done.stderr, done.stderr
    return [
        Message(
            m["severity"],
            m["data"],
            m["pos"]["line"],
            m["pos"]["column"],
            (m["endPos"] or m["pos"])["column"],
        )
        for m in map(json.loads, done.stdout.splitlines())
    ]


def complaints(messages):
    return [f"{message.line}: {message.text}" for message in messages if message.severity != "information"]


def scripts(messages):
    return [message.script for message in messages if message.script]


def paste(text, messages):
    lines = text.split("\n")
    for message in messages:
        if message.script:
            line = lines[message.line - 1]
            script = message.script.replace("\n", "\n" + " " * message.column)
            lines[message.line - 1] = line[: message.column] + script + line[message.end_column :]
    return re.sub(r"^import Mallet$", "", "\n".join(lines), flags=re.MULTILINE)


def hammer(text, *flags, **environment):
    """The scripts for `text`, each of which is checked to work once Mallet is gone."""
    messages = run_lean(text, *flags, **environment)
    assert complaints(messages) == []
    assert complaints(run_lean(paste(text, messages))) == []
    return scripts(messages)


def suggested(text, **environment):
    (message,) = (m for m in run_lean(text, **environment) if m.text.startswith("Library suggestions"))
    return re.findall(r"^  (\S+)", message.text, re.MULTILINE)


def compile_module(folder, name, text, *libraries):
    source = folder / f"{name}.lean"
    source.write_text(text, encoding="utf-8")
    environment = os.environ | {"LEAN_PATH": os.pathsep.join(map(str, [folder, *libraries]))}
    subprocess.run(["lean", "-R", folder, source, "-o", source.with_suffix(".olean")], check=True, env=environment)


def search_path(folder):
    return f"{folder}{os.pathsep}{os.environ['LEAN_PATH']}"
