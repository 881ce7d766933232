"""One self-contained HTML page of simulations: no scripts, and nothing fetched."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from eascheck.display.plots import Plot

KINDS = {
    "deterministic": "True of every run of a correct implementation, and checked on this one.",
    "statistical": "A claim about probabilities, which holds unless independent trials reject it.",
    "exhibit": "A construction or a step run as its paper prints it, which is expected to fail.",
}
CAVEAT = "These are finite runs. They can expose an error, but they do not prove any almost-sure claim."


@dataclass(frozen=True)
class Section:
    """One simulation's section: the facts of its run, what it shows, and each plot with its PNG image."""

    facts: dict[str, Any]
    description: str
    pictures: Sequence[tuple[Plot, bytes]]


def outcome(invariant: dict[str, Any]) -> str:
    """The word for how an invariant came out."""
    if invariant["kind"] == "exhibit":
        return "fails as expected" if invariant["holds"] else "NOT REPRODUCED"
    if invariant["kind"] == "statistical":
        return "not rejected" if invariant["holds"] else "REJECTED"
    return "holds" if invariant["holds"] else "VIOLATED"


def run_lines(run: dict[str, Any]) -> Iterator[str]:
    yield f"{run['simulation']}: {run['title']} ({run['source']})"
    for kind in KINDS:
        invariants = [found for found in run["invariants"] if found["kind"] == kind]
        yield from [f"  {kind.capitalize()}"] if invariants else []
        for found in invariants:
            yield f"    {outcome(found)}: {found['name']}"
            yield f"        {found['detail']}"
    yield ""


def summary(runs: Sequence[dict[str, Any]]) -> str:
    invariants = [invariant for run in runs for invariant in run["invariants"]]
    failed = sum(not invariant["holds"] for invariant in invariants)
    verdict = (
        f"{failed} of {len(invariants)} invariants FAILED"
        if failed
        else f"All {len(invariants)} invariants held"
    )
    rate = sum(run["false_alarm"] for run in runs)
    return f"{verdict} on seed {runs[0]['seed']}. A false alarm has probability at most {rate:.1g} a run."


def gallery(sections: Sequence[Section]) -> str:
    runs = [section.facts for section in sections]
    kinds = "".join(f'<dt class="kind {kind}">{kind}</dt><dd>{text}</dd>' for kind, text in KINDS.items())
    contents = "".join(
        f'<li><a href="#{escape(run["simulation"])}">{escape(run["title"])}</a>'
        + ("" if run["holds"] else ' <b class="bad">FAILED</b>')
        + f"<small>{escape(run['source'])}</small></li>"
        for run in runs
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>eascheck simulations</title>
<style>{_STYLE}</style>
</head>
<body>
<header id="top">
<h1>eascheck simulations</h1>
<p><b class="{_mood(all(run["holds"] for run in runs))}">{summary(runs)}</b><br>{CAVEAT}</p>
<dl>{kinds}</dl>
{f"<nav><ol>{contents}</ol></nav>" if len(runs) > 1 else ""}
</header>
<main>
{"".join(map(_section, sections))}
</main>
</body>
</html>
"""


def _section(section: Section) -> str:
    run = section.facts
    figures = "".join(_figure(*picture) for picture in section.pictures)
    return f"""<section id="{escape(run["simulation"])}">
<p class="source">{escape(run["source"])} <a href="#top">top</a></p>
<h2>{escape(run["title"])}</h2>
<p>{escape(section.description)}</p>
<div class="figures">{figures}</div>
<ul class="invariants">{"".join(map(_invariant, run["invariants"]))}</ul>
<code>{escape(run["command"])}</code>
</section>
"""


def _figure(plot: Plot, image: bytes) -> str:
    table = f"data:text/csv;charset=utf-8;base64,{b64encode(plot.csv().encode()).decode()}"
    described = escape(f"{plot.title}: {plot.y_label} against {plot.x_label}")
    return (
        f'<figure><img alt="{described}" src="data:image/png;base64,{b64encode(image).decode()}">'
        f'<figcaption>{escape(plot.caption)} <a download="{escape(plot.name)}.csv" href="{table}">Data</a>'
        "</figcaption></figure>"
    )


def _invariant(invariant: dict[str, Any]) -> str:
    test = (
        f"; p = {invariant['p_value']:.2g}, level {invariant['false_alarm']:.1g}"
        if "p_value" in invariant
        else ""
    )
    return (
        f'<li><span class="kind {invariant["kind"]}">{invariant["kind"]}</span>'
        f"<span>{escape(invariant['name'])}<small>{escape(invariant['detail'])}{test}</small></span>"
        f'<b class="{_mood(invariant["holds"])}">{outcome(invariant)}</b></li>'
    )


def _mood(holds: bool) -> str:
    return "good" if holds else "bad"


_STYLE = """
body { margin: 0 auto; max-width: 72rem; padding: 1.5rem 1rem; background: #f6f8fa; color: #24292f;
  font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
header { padding: 0 1.5rem }
h1, h2 { line-height: 1.2; margin: 0 0 .6rem }
p { max-width: 54rem }
a { color: #0860ca; text-decoration: none }
a:hover { text-decoration: underline }
small, figcaption, .source { color: #57606a; font-size: .85rem }
small { display: block }
dl { display: grid; grid-template-columns: 7rem 1fr; gap: .4rem 1rem; align-items: baseline;
  font-size: .9rem }
dd { margin: 0 }
nav ol { columns: 26rem; padding: 0; margin: 1.5rem 0 }
nav li { break-inside: avoid; margin: 0 0 .45rem 2rem }
section { background: white; border: 1px solid #d8dee4; border-radius: 8px; margin: 1.5rem 0;
  padding: 1.5rem }
.source { margin: 0 0 .3rem; max-width: none; display: flex; justify-content: space-between; gap: 1rem }
.source a { flex: none }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr));
  gap: 1.5rem }
figure { margin: 0 }
img { width: 100%; display: block }
.invariants { list-style: none; padding: 0; margin: 1.5rem 0 1rem }
.invariants li { display: grid; grid-template-columns: 7rem 1fr 9.5rem; gap: .2rem 1rem;
  align-items: baseline; padding: .45rem 0; border-top: 1px solid #e6e9ed; font-size: .95rem }
.invariants b { text-align: right; font-size: .85rem }
.kind { font-size: .78rem; text-align: center; border-radius: 1rem; padding: .05rem 0; width: 7rem }
.deterministic { background: #ddf0ff }
.statistical { background: #eee5ff }
.exhibit { background: #fff0c2 }
.good { color: #1a7f37 }
.bad { color: #cf222e }
code { display: block; background: #f6f8fa; border-radius: 6px; padding: .5rem .8rem; font-size: .8rem }
@media (max-width: 40rem) {
  header, section { padding: .8rem }
  .invariants li { grid-template-columns: 1fr }
  .invariants b { text-align: left }
}
"""
