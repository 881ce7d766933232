"""Every feature at a small size, a usual size and ten times that: python -m benchmarks.features [FEATURE …]

Each run is a process of its own, and the peak memory is that of the command, which is timed whole. The Python API is
timed after a small call has loaded what it needs, and includes reading or building the class. A feature with no command
shows the memory of its call, with the compiled search loaded.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

import eascheck as eas

TIMEOUT = 30


@dataclass(frozen=True)
class Feature:
    sizes: tuple  # what stands for {} in the command, and is passed to the call
    command: str | None
    call: Callable
    write: Callable | None = None  # the file that a size needs


def check(*sizes, flags="", write=None, **game):
    return Feature(
        sizes,
        f"check {{}} {flags}",
        lambda name: eas.mistake_bound(eas.load(name), timeout=TIMEOUT, **game),
        write,
    )


def measure(name, *sizes):
    return Feature(
        sizes,
        f"dims {{}} --only {name}",
        lambda H: eas.dimensions(eas.load(H), name, TIMEOUT)[name] is not None,
    )


def write_certificate(name):
    eas.mistake_bound(eas.load(name)).certificate.save(f"{name}.proof")
    return True


def write_table(file):
    """As many rows of 32 cells as the file's name says."""
    cells = np.random.default_rng(0).integers(2, size=(int(Path(file).stem), 32), dtype=np.uint8)
    if file.endswith(".csv"):
        np.savetxt(file, cells, fmt="%d", delimiter=",")
    else:
        eas.formats.save_class(eas.FiniteClass(cells), file)


def write_automaton(file):
    """A nondeterministic Büchi automaton: each state may loop or go on, and only the last accepts."""
    last = int(Path(file).stem) - 1
    edges = [[(0, q), (q % 2, q + 1)] for q in range(last)] + [[(1, last)]]
    if file.endswith(".json"):
        listed = [[q, label, target] for q, own in enumerate(edges) for label, target in own]
        text = json.dumps({"acceptance": "buchi", "start": 0, "accepting": [last], "edges": listed})
    else:
        text = f'HOA: v1\nStates: {last + 1}\nStart: 0\nAP: 1 "y"\nAcceptance: 1 Inf(0)\n--BODY--\n'
        for q, own in enumerate(edges):
            text += f"State: {q}{' {0}' * (q == last)}\n" + "".join(
                f"[{'!' * (1 - y)}0] {t}\n" for y, t in own
            )
        text += "--END--\n"
    Path(file).write_text(text)


def read(suffix):
    return Feature(
        tuple(f"{n}{suffix}" for n in (100, 10**5, 10**6)), "check {} --horizon 0", eas.load, write_table
    )


def draw(sizes, file, drawing=eas.draw_tree, flags=""):
    return Feature(
        sizes, f"tree {{}} --out {file} {flags}", lambda name: not drawing(eas.load(name)).save(file)
    )


def audit(name, features=None):
    module, _, kind = name.partition(":")
    return eas.audit(getattr(import_module(module), kind), features=features).witness is None


def display(name):
    H = eas.load(name)
    results = H, eas.mistake_bound(H, order="natural"), eas.find_ranking(H)
    return all(one._repr_html_() and str(one) for one in results)


def plot_sweep(spec):
    from eascheck.formats.results import ResultTable

    sweep = eas.sweep(spec)
    rows = [(sweep.points[name], {"mistakes": eas.mistake_bound(H).mistakes}) for name, H in sweep.items()]
    table = ResultTable(sweep.parameter, rows)
    return table.text("latex") and eas.display.plot_results(table).picture("pdf")


def atlas(only):
    from eascheck.solve.counterexamples.atlas import compute_atlas

    return all(one.verdict != "unknown" for one in compute_atlas(only, timeout=TIMEOUT).comparisons)


def compare(name):
    factory = partial(eas.learners.Halving, H := eas.load(name))
    return eas.check_learner(factory, H, reference=factory).witness is None


def hedge(name):
    factory = partial(eas.learners.Hedge, H := eas.load(name))
    return eas.check_learner(factory, H, regret="own", horizon=100, randomized=True).witness is None


def halving(name):
    H = eas.load(name)
    return eas.check_learner(lambda: eas.learners.Halving(H), H, "own").verdict != "violated"


def tables(*rows, columns=30, rest=""):
    return tuple(f"random-table:{n},{columns}{rest}" for n in rows)


def patterns(*blocks):
    return tuple(f"pattern:(0*1){{{n}}}2^w" for n in blocks)


INTERVALS = ("intervals:10", "intervals:40", "intervals:126")  # 56, 821 and 8,002 hypotheses
PATTERNS = patterns(5, 5_000, 50_000)
SIMULATIONS = ("replay-predictor", "countable-union", "scaling-laws")
SWEEPS = ("intervals:2..4", "intervals:2..12", "intervals:2..40")
FEATURES = {
    "read": read(".csv"),
    **{f"read-{suffix}": read(f".{suffix}") for suffix in ("json", "npy", "txt")},
    "free": check(*INTERVALS),
    "free-3-labels": check(*tables(50, 500, 5000, columns=20, rest=",0.67,0,3")),
    "horizon": check(*INTERVALS, flags="--horizon 8", horizon=8),
    "order": check(*tables(100, 10_000, 100_000), flags="--order natural", order="natural"),
    "randomized": check("thresholds:10", "thresholds:100", "thresholds:1000", flags="--randomized", randomized=True),
    "errors": check("thresholds:10", "thresholds:100", "thresholds:1000", flags="--errors 1", errors=1),
    "bandit": check(*tables(20, 100, 300, columns=10, rest=",0.67,0,3"), flags="--game bandit", game="bandit"),
    "equivalence": check("intervals:5", "intervals:15", "intervals:40", flags="--game equivalence", game="equivalence"),
    "best-order": check("intervals:4", "intervals:10", "intervals:30", flags="--game best-order", game="best-order"),
    **{
        game.partition(":")[0]: check(
            *tables(10, 30, 100, columns=10, rest=",0.67,0,3"), flags=f"--game {game}", game=game
        )
        for game in ("list:2", "abstain:1", "self-directed", "worst-order", "membership", "absolute", "squared")
    },
    "apple": check("thresholds:3", "thresholds:10", "thresholds:30", flags="--game apple --horizon 8", game="apple",
                   horizon=8),
    "minimax-regret": check(
        "experts:2", "experts:4", "experts:6", flags="--game regret --horizon 8", game="regret", horizon=8
    ),
    "certify": Feature(INTERVALS, "check {0} --certificate {0}.proof", write_certificate),
    "verify": Feature(
        INTERVALS, "verify {0} {0}.proof", lambda name: eas.verify(eas.load(name), f"{name}.proof"), write_certificate
    ),
    "lean": Feature(
        ("intervals:10", "intervals:40", "intervals:100"),
        "check {} --lean Answer.lean",
        lambda name: eas.to_lean(eas.mistake_bound(eas.load(name)), "Answer.lean"),
    ),
    **{
        name: draw(tables(10, 10_000, 100_000), f"tree.{suffix}")
        for name, suffix in (("tree", "svg"), ("tikz", "tex"), ("pdf", "pdf"))
    },
    "automaton-tikz": draw(patterns(2, 10, 40), "automaton.tex", eas.draw_automaton),  # TeX holds few more
    "automaton-pdf": draw(PATTERNS, "automaton.pdf", eas.draw_automaton),
    "strategy": draw(
        tables(20, 100, 300, columns=10, rest=",0.67,0,3"),
        "strategy.svg",
        lambda H: eas.draw_strategy(eas.mistake_bound(H, game="bandit")),
        "--game bandit",
    ),
    "smtlib": Feature(
        tables(10, 1000, 10_000),
        "tree {} --out tree.smt2 --at-most 5",
        lambda name: eas.valuation_smtlib(eas.load(name), 5),
    ),
    "display": Feature(tables(10, 10_000, 100_000), None, display),
    "display-simulation": Feature(SIMULATIONS, None, lambda name: eas.simulate(name, quick=True)._repr_html_()),
    "check-sweep": Feature(SWEEPS, "check {} --out table.tex --out plot.pdf", plot_sweep),
    "dims-sweep": Feature(
        SWEEPS, "dims {}", lambda spec: min(bool(eas.dimensions(H, timeout=TIMEOUT)) for H in eas.sweep(spec).values())
    ),
    "dims-all": Feature(
        ("intervals:3", "intervals:6", "intervals:12"),
        "dims {} --all",
        lambda name: eas.dimensions(eas.load(name), all=True, timeout=TIMEOUT),
    ),
    "atlas": Feature(("vc,ldim", "vc,ldim,star", "vc,ldim,star,teaching,threshold"), "atlas --only {}", atlas),
    "cover": Feature(tables(10, 10_000, 100_000), None, lambda name: eas.effective_cover(eas.load(name))),
    "probabilities": Feature(
        ("thresholds:3", "thresholds:10", "thresholds:30"),
        None,
        lambda name: eas.error_probabilities(eas.learners.Halving, eas.load(name), 1, timeout=TIMEOUT),
    ),
    "rank": Feature(tables(100, 10_000, 100_000), "rank {}", lambda name: eas.find_ranking(eas.load(name))),
    "pattern": check(*PATTERNS),
    "hoa": check("5.hoa", "5000.hoa", "50000.hoa", write=write_automaton),
    "buchi": check("5.json", "5000.json", "50000.json", write=write_automaton),
    "iid": Feature(PATTERNS, None, lambda name: eas.iid_learner(eas.load(name))),
    "formula": check(*(f"formula:a<=x<=b;x\tin\t1..{n}" for n in (5, 20, 63))),
    **{
        name: measure(name, *tables(10, 100, 1000, columns=20, rest=",0.3"))
        for name in ("vc", "littlestone", "threshold", "star", "teaching", "recursive_teaching", "dual_vc",
                     "dual_littlestone", "halving_best", "halving_worst")
    },
    **{name: measure(name, *tables(10, 100, 1000, columns=20, rest=",0.67,0,3")) for name in ("natarajan", "graph")},
    **{
        name: measure(name, *tables(10, 100, 1000, columns=20, rest=",0.3"))
        for name in ("eluder", "min_teaching", "no_clash", "hollow_star", "strongly_shattered", "max_degree",
                     "degeneracy", "density")
    },
    **{name: measure(name, *tables(10, 100, 1000, columns=10, rest=",0.67,0,3")) for name in ("ds", "fat(1)")},
    **{name: measure(name, *tables(3, 10, 30, columns=6)) for name in ("compression", "unlabelled_compression")},
    "find-research": Feature(
        ("self_directed>vc", "ldim==2&&dual_ldim>=4", "vc<=2&&ldim>=5"), "find {}", lambda q: eas.find(q).minimal
    ),
    "find": Feature(
        ("littlestone>vc", "halving_best>littlestone", "recursive_teaching>vc"),
        "find {}",
        lambda q: eas.find(q).minimal
    ),
    "audit": Feature(
        tuple(f"river.linear_model:{name}" for name in ("PAClassifier", "SoftmaxRegression", "AdPredictor")),
        "audit {}",
        audit,
    ),
    "audit-wide": Feature(
        ("2", "100", "1000"),
        "audit river.linear_model:PAClassifier --features {}",
        lambda features: audit("river.linear_model:PAClassifier", int(features)),
    ),
    "test-classes": Feature(
        ("5", "20", "100"),
        None,
        lambda examples: eas.check_on_classes(eas.learners.Halving, "own", examples=int(examples)).witness is None,
    ),
    "reference": Feature(INTERVALS, "test eascheck.learners:Halving {} --reference eascheck.learners:Halving", compare),
    "regret": Feature(
        ("experts:2", "experts:8", "thresholds:1000"),
        "test eascheck.learners:Hedge {} --regret own --horizon 100 --randomized",
        hedge,
    ),
    "test": Feature(INTERVALS, "test eascheck.learners:Halving {} --bound own", halving),
    "simulate": Feature(
        ("5", "100", "1000"),
        "simulate doubling-trick --trials {}",
        lambda trials: eas.simulate("doubling-trick", trials=int(trials)),
    ),
    "simulate-quick": Feature(SIMULATIONS, "simulate {} --quick", partial(eas.simulate, quick=True)),
}  # fmt: skip


def run(*arguments):
    """The output, exit status, seconds and peak megabytes of a process."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", *arguments], stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return output, process.returncode, time.perf_counter() - start, usage.ru_maxrss >> 10


def call_in_this_process(name, size):
    feature = FEATURES[name]
    feature.call(feature.sizes[0])
    eas.mistake_bound(eas.families.random_table(2000, 30, 0.2))  # loads the compiled search
    start = time.perf_counter()
    answered = bool(feature.call(size))
    print(json.dumps([answered, time.perf_counter() - start]))


def time_feature(name):
    feature, cells = FEATURES[name], []
    for size in feature.sizes if feature.write else ():
        run("benchmarks.features", "--write", name, size)  # apart: a child's peak memory starts from ours
    for size in (feature.sizes[0], *feature.sizes):  # the first run may compile
        said, _, _, memory = run("benchmarks.features", "--call", name, size)
        (answered, seconds), output, whole = json.loads(said), "", "-"
        if feature.command:
            arguments = [word.format(size) for word in feature.command.split()]
            limit = [] if arguments[0] == "simulate" else ["--timeout", str(TIMEOUT)]
            output, status, taken, memory = run("eascheck", *arguments, *limit)
            if status not in (0, 3):
                sys.exit(f"eascheck {' '.join(arguments)} ended with status {status}")
            whole = f"{taken:.2f}"
        mark = "?" if not answered else "*" if "Not certified" in output else " "
        cells.append(f"{whole:>7}{seconds:8.3f}{memory:6}{mark}")
    print(f"{name:23}" + " |".join(cells[1:]), flush=True)


def main(names):
    os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print(f"--help: {min(run('eascheck', '--help')[2] for _ in range(3)):.2f} s")
        print(f"{'':23}" + " |".join([f"{'command':>7}{'API':>8}{'MB':>6} "] * 3))
        for name in names:
            time_feature(name)
    print(f"Times are in seconds. ? unknown after {TIMEOUT} s. * answered, but not certified by default.")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--call"]:
        call_in_this_process(*sys.argv[2:])
    elif sys.argv[1:2] == ["--write"]:
        FEATURES[sys.argv[2]].write(sys.argv[3])
    else:
        main(sys.argv[1:] or list(FEATURES))
