"""Finding out what a model can be fed, from how it takes a few easy examples."""

from dataclasses import replace
from typing import Any, NamedTuple

from eascheck.testing.auditing import streams
from eascheck.testing.auditing.streams import InputSetting
from eascheck.testing.auditing.trials import Trials
from eascheck.testing.kinds import Kind
from eascheck.testing.subject.contracts import replay
from eascheck.testing.subject.faults import Fault
from eascheck.testing.subject.models import PLAIN, RIVER, SKLEARN, Model

FORMS = {
    RIVER: (streams.DICTIONARIES, streams.SPARSE_DICTIONARIES, streams.CATEGORIES, streams.TEXT),
    SKLEARN: (streams.VECTORS, streams.SPARSE_ROWS),
    PLAIN: (
        streams.VECTORS,
        streams.DICTIONARIES,
        streams.SPARSE_DICTIONARIES,
        streams.CATEGORIES,
        streams.TEXT,
    ),
}
LAST_FORMS = (streams.TUPLES, streams.NUMBERS)  # for a plain learner that takes no other
WIDTHS, OTHER_WIDTHS = (3, 2, 6, 40), (4, 5, 7, 8, 9, 10, 12, 16, 20, 32, 50, 64, 100, 128, 256, 784, 1)
MANY_LABELS = (3, 6)
ANY_NUMBER = tuple(range(-1, 10))  # that a plain learner may predict, while its labels are unknown
ROUNDS = 12  # for each label
FEWEST_ROUNDS = 3  # after which an exception is no longer put down to the form of the input


class Probe(NamedTuple):
    setting: InputSetting
    fault: Fault | None
    said: set[Any]
    mistakes: int

    @property
    def rounds(self) -> float:
        """How far it got."""
        if (
            self.fault is None
            or self.fault.kind == Kind.HANG
            or isinstance(self.fault.error, ArithmeticError)
        ):
            return float("inf")
        return self.fault.turn.rounds


def _input_tag(model: Model, name: str) -> bool:
    has_tags = model.library == SKLEARN and hasattr(model.sample, "__sklearn_tags__")
    return has_tags and getattr(model.sample.__sklearn_tags__().input_tags, name)


def ruled_out(model: Model) -> dict[str, str]:
    """The traits of a stream that the model's library says it is not meant for, and why."""
    text = repr(model.sample) if model.library == RIVER else ""
    traits = {}
    if _input_tag(model, "positive_only") or "MultinomialNB" in text or "ComplementNB" in text:
        traits["negative values"] = "it is a model of counts"
    if "SKL2River" in text:
        traits |= dict.fromkeys(
            ("late features", "missing features"), "scikit-learn needs a fixed set of features"
        )
    return traits


def settings_for(trials: Trials, width: int | None, labels: tuple[Any, ...] | None) -> list[InputSetting]:
    """The usual one is first. What is left out is noted in `trials`, with the reason."""
    model, failed = trials.model, list[Probe]()
    whole = _input_tag(model, "categorical")
    settings: list[InputSetting] = []
    for form in FORMS[model.library] + LAST_FORMS * (model.library == PLAIN):
        if form in LAST_FORMS and settings:
            break
        base = (
            settings[0] if settings else InputSetting(form, 0, labels or (0, 1), len(labels or (0, 1)), whole)
        )
        probes = _widths(trials, replace(base, form=form), width, is_known=bool(labels or settings))
        settings += [probe.setting for probe in probes if probe.fault is None]
        if all(probe.fault for probe in probes):
            failed.append(max(probes, key=lambda probe: probe.rounds))
    if not settings:  # then it may be the model's fault
        furthest = max(failed, key=lambda probe: probe.rounds)
        settings = [furthest.setting] if furthest.rounds >= FEWEST_ROUNDS else []
        failed = [probe for probe in failed if probe.setting not in settings]
    for probe in failed:
        assert probe.fault is not None
        trials.not_applicable[probe.setting.form] = (
            probe.fault.detail if not settings else "it does not take them"
        )
    return settings if labels or not settings else _with_more_labels(trials, settings)


def _widths(trials: Trials, base: InputSetting, width: int | None, is_known: bool) -> list[Probe]:
    """Only a plain learner may have a set number of features, or -1 for a label."""
    if trials.model.library != PLAIN:
        probe = _probe(trials, replace(base, width=width or WIDTHS[0]))
        return [
            probe,
            *(probe._replace(setting=replace(base, width=other)) for other in WIDTHS[1:] if not width),
        ]
    probes: list[Probe] = []
    for size in (1,) if base.form == streams.NUMBERS else (width,) if width else WIDTHS + OTHER_WIDTHS:
        is_found = any(probe.fault is None for probe in probes)
        if (
            not width
            and size not in WIDTHS
            and probes
            and (is_found or base.form not in (streams.VECTORS, *LAST_FORMS))
        ):
            break
        probe = _probe(trials, replace(base, width=size))
        if not (is_known or is_found):
            signed = _probe(trials, replace(probe.setting, labels=(-1, 1)))
            is_better = (signed.rounds, -signed.mistakes) > (probe.rounds, -probe.mistakes)
            probe = signed if is_better and -1 in signed.said else probe
        base = base if probe.fault else probe.setting
        probes.append(probe)
    return probes


def _with_more_labels(trials: Trials, settings: list[InputSetting]) -> list[InputSetting]:
    """A model that does not say takes more labels if it comes to predict them.

    A plain learner may then predict them on any stream.
    """
    model, usual, more = trials.model, settings[0], list[InputSetting]()
    widest = max(
        (setting for setting in settings if setting.form == usual.form), key=lambda one: min(one.width, 6)
    )
    says = model.library != PLAIN and any(
        hasattr(model.sample, tag) for tag in ("_multiclass", "__sklearn_tags__")
    )
    for count in MANY_LABELS if usual.labels == (0, 1) and getattr(model.sample, "_multiclass", True) else ():
        probe = _probe(trials, replace(widest, labels=tuple(range(count)), used=count))
        if (probe.fault and probe.rounds < ROUNDS * count) or (not says and count - 1 not in probe.said):
            break
        more.append(probe.setting)
    if not more:
        trials.not_applicable["more than two labels"] = "it does not take them"
    elif model.library == PLAIN:
        settings = [replace(setting, labels=ANY_NUMBER[1:]) for setting in settings]
        more = [replace(setting, labels=ANY_NUMBER[1:]) for setting in more]
    others = [replace(setting, labels=one.labels, used=one.used) for one in more[:1] for setting in settings]
    return list(dict.fromkeys([*settings, *more, *others]))


def _probe(trials: Trials, setting: InputSetting) -> Probe:
    is_plain = trials.model.library == PLAIN
    others = [number for number in ANY_NUMBER if is_plain and number not in setting.labels]
    labels = [
        *range(setting.used),
        *(y for _, y in streams.indicators(0, (ROUNDS - 1) * setting.used, setting.used)),
    ]
    examples = [(_corner(y, setting), y) for y in labels]
    contracts, trials.contracts = trials.contracts, set()
    subject, moves = trials.stage(replace(setting, labels=(*setting.labels, *others)), examples)
    trials.contracts = contracts
    played = subject.attend_afresh(replay, subject, moves)
    said = {subject.rules.actions[turn.prediction] for turn in played.turn.since() if turn.prediction >= 0}
    return Probe(setting, played.fault, said, played.turn.mistakes)


def _corner(y: int, setting: InputSetting) -> list[float]:
    """A feature for each label, or else the label in binary."""
    code = 1 << y if setting.width >= setting.used else y + 1
    return [1.5 * (code >> at & 1) for at in range(setting.width)]
