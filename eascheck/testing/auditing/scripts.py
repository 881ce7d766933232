"""A finding as a few lines of Python that do not use eascheck, and fail while the model does."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from eascheck.runtime.factories import takes
from eascheck.testing.auditing import streams
from eascheck.testing.auditing.streams import Example, InputSetting
from eascheck.testing.failed_games import Step, plain
from eascheck.testing.kinds import Kind
from eascheck.testing.subject.models import PLAIN, RIVER, SKLEARN, Model
from eascheck.testing.witnesses import Witness, imports, listing

_EASY = {
    streams.square: ["v = [random.random(), random.random()]", "y = int(v[0] + v[1] > 1)"],
    streams.indicators: [
        "y = random.randrange({labels})",
        "v = [(1 + random.random()) * (at == y) for at in range({labels})]",
    ],
}
_MARKS = {
    Kind.EXTRA_PREDICTION: ["if len(step) == 1:", "    (x,) = step", "    {predict}"],
    Kind.SAVE_LOAD: ['if step == "save":', "    {reload}"],
    Kind.COPY: [
        'if step == "copy":  # and another copy runs ahead',
        "    twin, model = deepcopy(model), deepcopy(model)",
        "    for x, y in [later for later in steps[at:] if len(later) == 2]:",
        "        {update}",
        "    model = twin",
    ],
    Kind.SHARED_STATE: [
        'if step == "switch":',
        "    model, other, said, others = other or {model}, model, others, said",
    ],
}


class Scripts:
    def __init__(self, model: Model, setting: InputSetting) -> None:
        self.model, self.setting, self.library = model, setting, model.library
        self.is_sparse = setting.form == streams.SPARSE_ROWS

    def _words(self, sparse: bool) -> dict[str, str]:
        """What the templates' names stand for."""
        model, row, count = self.model, "csr_matrix([x])" if sparse else "[x]", len(self.setting.labels)
        fitted = 'if hasattr(model, "classes_") else'
        calls = {
            RIVER: (
                "model.predict_one(x)",
                "model.learn_one(x, y)",
                "list(model.predict_proba_one(x).values())",
            ),
            SKLEARN: (
                f"(model.predict({row})[0] {fitted} 0)",
                f"model.partial_fit({row}, [y], classes={list(range(count))})",
                f"(model.predict_proba({row})[0].tolist() {fitted} [])",
            ),
            PLAIN: (
                "model.predict(x)",
                "model.update(x, y)",
                "list((model.probabilities(x) or {}).values())",
            ),
        }[self.library]
        scores = (
            f"(model.decision_function({row}).tolist() {fitted} [])"
            if self.library == SKLEARN
            else "model.scores(x)"
        )
        reload = "model = pickle.loads(pickle.dumps(model))"
        if model.load:
            reload = "model = load(save(model))"
            if not takes(model.load, 0):
                reload = f"saved, model = save(model), {self._construction()}; load(model, saved)"
        return dict(
            zip(("predict", "update", "chances"), calls, strict=True),
            model=self._construction(),
            reload=reload,
            scores=scores,
        )

    def _name(self) -> tuple[str, str] | None:
        """The shortest module that has the factory, and its name there."""
        source = self.model.source
        name, parts = getattr(source, "__qualname__", ""), getattr(source, "__module__", "").split(".")
        modules = (".".join(parts[:size]) for size in range(1, len(parts) + 1))
        module = next((one for one in modules if getattr(sys.modules.get(one), name, None) is source), None)
        is_importable = module and module != "__main__" and not module.startswith("tested_")
        return (module, name) if module and is_importable else None

    def _construction(self) -> str:
        model, named = self.model, self._name()
        text = f"{named[1] if named else 'factory'}({f'seed={model.seed}' * model.takes_seed})"
        if model.seeds and self.library == RIVER:
            return f"{text}.clone({model.seeds})"
        seeds = ", ".join(f"{name}={seed}" for name, seed in model.seeds.items())
        return f"{text}.set_params({seeds})" if seeds else text

    def _step(self, step: Step) -> Step:
        """As the library is given it."""
        if isinstance(step, str) or self.library == PLAIN:
            return step
        numbers = [self.setting.labels.index(label) for label in step[1:]]
        is_binary = self.library == RIVER and len(self.setting.labels) == 2
        return (plain(step[0]), *map(bool, numbers)) if is_binary else (plain(step[0]), *numbers)  # type: ignore[return-value]

    def _listed(self, name: str, steps: Sequence[Step]) -> list[str]:
        lines = listing(list(map(self._step, steps)))
        return (
            [f"{name} = [{''.join(lines)[:-1]}]"]
            if len(lines) < 2
            else [f"{name} = [", *(f"    {line}" for line in lines), "]"]
        )

    def _whole(self, data: list[str], template: list[str], **more: str) -> str:
        lines = data + [line.format(**self._words(self.is_sparse), **more) for line in template]
        text, named = "\n".join(lines[len(data) :]), self._name()
        needs = {
            "pickle.": "import pickle",
            "deepcopy(": "from copy import deepcopy",
            "Random(": "from random import Random",
            "csr_matrix": "from scipy.sparse import csr_matrix",
        }
        head = [line for word, line in needs.items() if word in text] + imports(lines)
        head.append(f"from {named[0]} import {named[1]}" if named else "# factory() builds a fresh model.")
        return "\n".join(head + lines)

    def of(self, witness: Witness, with_chances: bool) -> str:
        kind, steps = witness.kind, witness.steps
        if kind in _MARKS or kind == Kind.REPEATABILITY:
            return self._comparison(witness, with_chances and self._has_chances())
        before, after = ["{predict}"], list[str]()
        if kind == Kind.PROBABILITIES:
            before = [
                "chances = {chances}",
                "assert not chances or (min(chances) >= 0 and abs(sum(chances) - 1) < 1e-5), chances",
            ]
        elif kind == Kind.INVALID_LABEL:
            before = ["assert {predict} in {valid}"]
        elif kind == Kind.CHANGED_INPUT:
            before, after = (
                ["given.append((x, repr(x)))", "{predict}"],
                ["assert all(repr(x) == was for x, was in given)"],
            )
        elif kind == Kind.REPEATED_EXAMPLE:
            before, after = ["prediction = {predict}"], ["assert prediction == y"]
        elif kind == Kind.REFERENCE:
            return self._beside_dense(witness)
        if kind != Kind.PROBABILITIES and (
            kind == Kind.CHANGED_INPUT or "probabilities raised" in witness.message
        ):
            before += ["{chances}"] * self._has_chances()
        loop = [
            "model, given = {model}, []" if kind == Kind.CHANGED_INPUT else "model = {model}",
            "for x, y in stream:",
            *(f"    {line}" for line in [*before, "{update}"]),
            *after,
        ]
        valid = witness.loss.labels if self.library == PLAIN else range(len(witness.loss.labels))
        return self._whole(self._listed("stream", steps), loop, valid=repr((None, *valid)))

    def _has_chances(self) -> bool:
        sample = self.model.sample
        if self.library == RIVER:
            return (
                self.model.learner(self.setting.labels).probabilities(
                    self.setting.encode([1.0] * self.setting.width)
                )
                is not None
            )
        return hasattr(sample, "predict_proba" if self.library == SKLEARN else "probabilities")

    def _comparison(self, witness: Witness, with_chances: bool) -> str:
        mark, is_shared = _MARKS.get(witness.kind, []), witness.kind == Kind.SHARED_STATE
        said = "({chances}, {predict})" if with_chances else "{predict}"
        said = "repr({scores})" if "gave the scores" in witness.message else said
        data = self._listed("steps", witness.steps)
        data += (
            self._listed("rounds", list(zip(witness.instances, witness.labels, strict=True)))
            if is_shared
            else []
        )
        template = [
            "def play(steps):",
            "    model, said = {model}, []",
            *["    other, others, own = None, [], said"] * is_shared,
            f"    for {'at, step in enumerate(steps)' if witness.kind == Kind.COPY else 'step in steps'}:",
            *(f"        {line}" for line in [*mark, *["    continue"] * bool(mark)]),
            "        x, y = step",
            f"        said.append({said})",
            "        {update}",
            f"    return repr({'own' if is_shared else 'said'})",
            f"assert play({'rounds' if is_shared else '[step for step in steps if len(step) == 2]'}) == play(steps)",
        ]
        return self._whole(data, template)

    def _beside_dense(self, witness: Witness) -> str:
        template = ["def play(given):", "    model, said = {model}, []", "    for x, y in stream:"]
        methods = {"predict": "{predict}", "probabilities": "{chances}", "scores": "{scores}"}
        method = methods[witness.expected[0] if witness.expected else "predict"]
        words = self._words(True)
        lines = [f"said.append({method})".format(**words), words["update"]]
        template += [f"        {line}".replace("csr_matrix(", "given(") for line in lines]
        return self._whole(
            self._listed("stream", witness.steps),
            [*template, "    return said", "assert play(csr_matrix) == play(list)"],
        )

    def of_stream(
        self, start: list[Example], draw: Callable[..., Any], arguments: tuple[int, ...], last: int
    ) -> str:
        """An easy stream is drawn again, rather than listed."""
        setting, (seed, rounds, *labels) = self.setting, arguments
        examples = [(setting.encode(values), setting.labels[y]) for values, y in start]
        used = labels[0] if labels else 2
        if setting.whole or setting.form not in (streams.VECTORS, streams.DICTIONARIES):
            easy = streams.padded(draw(*arguments), setting.width)
            data = self._listed(
                "stream", examples + [(setting.encode(v), setting.labels[y]) for v, y in easy]
            )
            template = []
        else:
            data, v = (
                self._listed("stream", examples),
                "v" + f" + {[0.0] * (setting.width - used)}" * (setting.width > used),
            )
            x = (
                f'{{{{f"x{{{{at}}}}": value for at, value in enumerate({v})}}}}'
                if setting.form == streams.DICTIONARIES
                else v
            )
            x = f"array({x})" if (self.library, setting.form) == (PLAIN, streams.VECTORS) else x
            given = [self._step((None, label))[-1] for label in setting.labels[:used]]
            data.append(f"labels = {given!r}")
            template = [
                f"random = Random({seed})",
                f"for _ in range({rounds}):",
                *(f"    {line}" for line in _EASY[draw]),
            ]
            template.append(f"    stream.append(({x}, labels[y]))")
        template += [
            "model, wrong = {model}, []",
            "for x, y in stream:",
            "    wrong.append({predict} != y)",
            "    {update}",
            f"assert sum(wrong[-{last}:]) < {last // 5}",
        ]
        return self._whole(data, template, labels=str(used))
