"""One HTML page with no script. It is built as a tree, so names and goals can only ever be text in it."""

import math
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from mallet.bench.results import Trial
from mallet.bench.summary import Summary, Table
from mallet.cache import write_atomically

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse } td, th { text-align: left; padding: .2rem .8rem; border-bottom: 1px solid #ddd }
pre { white-space: pre-wrap; overflow-wrap: anywhere; margin: .3rem 0 } details { margin: .2rem 0 }
summary { cursor: pointer } svg { max-width: 44rem }
"""
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
LEFT, WIDTH, TOP, HEIGHT = 44, 600, 10, 260


def tag(name: str, *content: Element | str, **attributes: object) -> Element:
    element = Element(name, {key.replace("_", "-"): str(value) for key, value in attributes.items()})
    element.text = "".join(part for part in content if isinstance(part, str))
    element.extend(part for part in content if isinstance(part, Element))
    return element


def _table(table: Table) -> Element:
    head, *rows = table
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("table", tag("tr", *(tag("th", cell) for cell in head)), *body)


def _progress(summary: Summary) -> Element:
    """The share proved against time, on a logarithmic axis that starts at 10 ms."""
    times = {label: sorted(proof.millis for proof in summary.proofs(label)) for label in summary.trials}
    longest = max([1000 * summary.conditions.seconds, *(own[-1] for own in times.values() if own)])

    def x(millis: float) -> int:
        return round(LEFT + WIDTH * math.log(max(millis, 10) / 10) / math.log(longest / 10))

    def y(share: float) -> int:
        return round(TOP + HEIGHT * (1 - share))

    parts = []
    for share in (0, 0.25, 0.5, 0.75, 1):
        parts.append(tag("path", d=f"M{LEFT} {y(share)}h{WIDTH}", stroke="#ddd"))
        parts.append(tag("text", f"{share:.0%}", x=LEFT - 6, y=y(share) + 4, text_anchor="end"))
    for millis in (10**power for power in range(1, int(math.log10(longest)) + 1)):
        parts.append(tag("text", f"{millis / 1000:g} s", x=x(millis), y=y(0) + 18, text_anchor="middle"))
    for place, ((label, own), colour) in enumerate(zip(times.items(), cycle(COLOURS))):
        line = {"stroke": colour, "stroke_width": 2, "stroke_dasharray": f"8 {3 * (place // len(COLOURS))}"}
        steps = "".join(f"H{x(millis)}V{y(count / len(summary.goals))}" for count, millis in enumerate(own, 1))
        parts.append(tag("path", d=f"M{LEFT} {y(0)}{steps}H{x(longest)}", fill="none", **line))
        row = y(0) + 42 + 18 * place
        parts += [tag("path", d=f"M{LEFT} {row - 4}h28", **line), tag("text", label, x=LEFT + 36, y=row)]
    box = f"0 0 {LEFT + WIDTH + 20} {y(0) + 36 + 18 * len(times)}"
    look = {"font_size": 12, "font_family": "sans-serif", "style": "background: white"}
    return tag("svg", tag("title", "The share of goals proved, against time"), *parts, viewBox=box, role="img", **look)


def _trial(trial: Trial) -> Element:
    said = tag("pre", "\n".join(filter(None, [trial.script, trial.detail])))
    return tag("tr", *(tag("td", cell) for cell in (trial.contender, trial.outcome, f"{trial.millis} ms", said)))


def _goal(trials: Sequence[Trial]) -> Element:
    first, proved = trials[0], sum(trial.outcome == "proved" for trial in trials)
    title = tag("summary", f"{first.name}: proved by {proved} of {len(trials)}")
    place = tag("p", f"{first.module}, line {first.line}")
    return tag("details", title, place, tag("pre", first.goal), tag("table", *map(_trial, trials)))


def write_report(summary: Summary, folder: Path) -> None:
    kind = "states from inside proofs" if summary.conditions.states else "theorems"
    about = f"{len(summary.goals)} {kind}, {summary.conditions.seconds} s each. 95% Wilson intervals are in brackets."
    sections = {
        "Rates": [tag("p", about), _table(summary.rates())],
        "Against the first contender": [_table(summary.against_first())] if len(summary.trials) > 1 else [],
        "Proofs found against time": [_progress(summary)],
        "Rate by the lines of the real proof": [_table(summary.by(lambda trial: trial.proof_lines))],
        "Rate by the premises of the real proof": [_table(summary.by(lambda trial: trial.premises))],
        "Causes of failure": [_table(summary.causes())],
        **{f"The rules of {label}": [_table(table)] for label, table in summary.rules().items()},
        "Goals": list(map(_goal, summary.goals)),
    }
    head = tag("head", tag("meta", charset="utf-8"), tag("title", "Mallet benchmark"), tag("style", STYLE))
    parts = [part for title, content in sections.items() if content for part in (tag("h2", title), *content)]
    page = tag("html", head, tag("body", tag("h1", "Mallet benchmark"), *parts), lang="en")
    write_atomically(folder / "report.html", f"<!doctype html>\n{tostring(page, 'unicode', method='html')}".encode())
    (plot := _progress(summary)).set("xmlns", "http://www.w3.org/2000/svg")
    write_atomically(folder / "progress.svg", tostring(plot, "unicode").encode())
