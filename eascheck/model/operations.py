"""New classes from old ones. Each is a method of `FiniteClass`, which documents it."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from math import prod
from numbers import Integral
from typing import Any

import numpy as np

from eascheck.model.classes import FiniteClass, check_size, distinct_rows
from eascheck.model.frames import Names
from eascheck.model.labels import Label, code_type, ordered
from eascheck.runtime.arguments import expect
from eascheck.runtime.errors import InputError, listed


class Aligned:
    """The distinct rows of some classes, as codes of one list of `marks`, and with their columns in one order."""

    def __init__(self, classes: Sequence[FiniteClass], same_instances: bool = True) -> None:
        for H in classes:
            expect("each class", H, FiniteClass)
        self.classes = classes
        self.labels = ordered(label for H in classes for label in H.labels)
        self.undefined = next((H.undefined for H in classes if H.partial), None)
        if self.undefined is not None and self.undefined in self.labels:
            raise InputError(
                f"{self.undefined!r} marks undefined cells in one class, and is a label in another"
            )
        self.marks = [*self.labels, *[self.undefined] * (self.undefined is not None)]
        code = {label: i for i, label in enumerate(self.labels)}
        self.tables = [
            np.array([*map(code.get, H.labels), *[len(code)] * H.partial], code_type(len(self.marks)))[
                H.distinct_cells
            ]
            for H in classes
        ]
        self.instances: Sequence[Hashable] | None = None
        self.features: np.ndarray | None = None
        if same_instances:
            self._match_instances()

    def _match_instances(self) -> None:
        """By name where both classes have names, and otherwise by position."""
        self.instances = next((H.instance_names for H in self.classes if H.instance_names), None)
        for i, H in enumerate(self.classes):
            if H.width != self.classes[0].width:
                raise InputError(
                    f"the classes have {self.classes[0].width:,} and {H.width:,} instances, and need the same ones; "
                    "see project()"
                )
            features = H.features
            if self.instances and H.instance_names not in (None, self.instances):
                for name in set(self.instances).difference(H.instance_names):
                    raise InputError(f"only one of the classes has the instance {name!r}; see project()")
                column = {name: x for x, name in enumerate(H.instance_names or ())}
                columns = [column[name] for name in self.instances]
                self.tables[i] = self.tables[i][:, columns]
                features = None if features is None else features[columns]
            if self.features is None:
                self.features = features
            elif features is not None and not np.array_equal(features, self.features):
                raise InputError(
                    "the classes' instances have different features, so they are not the same ones"
                )

    def names(self) -> list[list[Hashable]] | None:
        """Those of each class's distinct rows, unless no class has any."""
        if not any(H.hypothesis_names for H in self.classes):
            return None
        return [row_names(H) or [f"h{h}" for h in H.representatives.tolist()] for H in self.classes]

    def build(
        self, codes: np.ndarray, hypotheses: Names, marks: Sequence[Label] | None = None
    ) -> FiniteClass:
        return FiniteClass.from_codes(
            codes,
            self.marks if marks is None else marks,
            hypotheses=hypotheses,
            instances=self.instances,
            features=self.features,
            undefined=self.undefined,
        )


def row_names(H: FiniteClass) -> Names:
    """The name of each distinct row is that of its first appearance."""
    return [H.hypothesis_names[h] for h in H.representatives.tolist()] if H.hypothesis_names else None


def set_operation(classes: Sequence[FiniteClass], keeps: Callable[[np.ndarray], Any]) -> FiniteClass:
    """The rows that `keeps` picks, given for each class and each row of any of them whether the class has it."""
    aligned, sizes = Aligned(classes), list(map(len, classes))
    check_size(sum(sizes), classes[0].width)
    rows = np.concatenate(aligned.tables)
    first, number = distinct_rows(rows, len(aligned.marks))
    has = np.zeros((len(classes), len(first)), bool)
    has[np.repeat(np.arange(len(classes)), sizes), number] = True
    kept = first[keeps(has)]
    names = [name for some in aligned.names() or () for name in some]
    return aligned.build(rows[kept], [names[h] for h in kept.tolist()] if names else None)


def product(classes: Sequence[FiniteClass]) -> FiniteClass:
    aligned = Aligned(classes, same_instances=False)
    size, width = prod(map(len, classes)), sum(H.width for H in classes)
    check_size(size, width)
    codes, left, earlier = np.empty((size, width), aligned.tables[0].dtype), 0, 1
    for table in aligned.tables:
        codes.reshape(earlier, len(table), -1, width)[..., left : left + table.shape[1]] = table[:, None]
        left, earlier = left + table.shape[1], earlier * len(table)
    if any(H.instance_names for H in classes):
        tagged = [
            (i, name)
            for i, H in enumerate(classes)
            for name in H.instance_names or map(H.instance_name, range(H.width))
        ]
        plain = [name for _, name in tagged]
        aligned.instances = plain if len(set(plain)) == width else tagged
    names = aligned.names()
    return aligned.build(codes, list(itertools.product(*names)) if names else None)


def dual(H: FiniteClass) -> FiniteClass:
    names: Any = row_names(H)
    if names and len(set(names)) < len(names):
        names = list(enumerate(names))
    return FiniteClass.from_codes(
        H.distinct_cells.T, H.marks, hypotheses=H.instance_names, instances=names, undefined=H.undefined
    )


def truth_labels(labels: Sequence[Label]) -> Sequence[Label] | None:
    """The labels for false and true, if these are among 0 and 1, False and True, or -1 and 1."""
    if all(isinstance(label, bool) for label in labels):
        return False, True
    return next((pair for pair in ((0, 1), (-1, 1)) if set(labels) <= set(pair)), None)


def complement(H: FiniteClass, labels: Iterable[Label] | None) -> FiniteClass:
    pair = (
        (H.labels if len(H.labels) > 1 else truth_labels(H.labels) or ())
        if labels is None
        else listed("labels", labels)
    )
    if (
        len(pair) != 2
        or pair[0] == pair[1]
        or any(label not in pair for label in H.labels)
        or H.undefined in pair
    ):
        raise InputError(
            f"the complement swaps two labels, and this class has {', '.join(map(repr, H.labels[:8]))}. "
            "If it has one, give both as labels=; if more, relabel it with combine(function)"
        )
    aligned = Aligned([H])
    swapped = [pair[label == pair[0]] for label in H.labels]
    return aligned.build(H.distinct_cells, row_names(H), [*swapped, H.undefined])


def consistent(H: FiniteClass, examples: Any) -> np.ndarray:
    """Which of the distinct rows have the label of every example."""
    fits, code = np.ones(len(H), bool), {label: i for i, label in enumerate(H.labels)}
    for example in examples.items() if isinstance(examples, Mapping) else listed("examples", examples):
        if not isinstance(example, tuple | list) or len(example) != 2 or not isinstance(example[1], Hashable):
            raise InputError(
                f"restrict takes {{instance: label}}, or such pairs; got {example!r:.80}. "
                "To keep some instances, use project()"
            )
        fits &= H.distinct_cells[:, H.position(example[0])] == code.get(example[1], -1)
    if not fits.any():
        raise InputError("no hypothesis has all these labels, and a class cannot be empty")
    return fits


def select(H: FiniteClass, rows: np.ndarray, columns: np.ndarray) -> FiniteClass:
    """These distinct rows on these columns, with any that become equal merged."""
    if len(np.unique(columns)) < len(columns):
        raise InputError("an instance is listed twice")
    check_size(len(rows), len(columns))
    codes = H.distinct_cells[rows].take(columns, axis=1)
    first, _ = distinct_rows(codes, len(H.marks))
    names = row_names(H)
    return FiniteClass.from_codes(
        codes[first],
        H.marks,
        hypotheses=[names[h] for h in rows[first].tolist()] if names else None,
        instances=[H.instance_names[x] for x in columns.tolist()] if H.instance_names else None,
        features=None if H.features is None else H.features[columns],
        undefined=H.undefined,
    )


def item(H: FiniteClass, key: Any) -> Any:
    if isinstance(key, tuple) and len(key) != 2:
        raise InputError(f"index a class as H[rows] or H[rows, instances]; got {len(key)} indices")
    which, where = key if isinstance(key, tuple) else (key, slice(None))
    rows = _positions(which, len(H), lambda one: _row(H, one))
    columns = _positions(where, H.width, lambda one: _column(H, one))
    if rows.ndim and columns.ndim:
        return select(H, rows, columns)
    codes = H.distinct_cells[rows, columns]
    return tuple(map(H.marks.__getitem__, codes.tolist())) if codes.ndim else H.marks[codes]


def _positions(key: Any, count: int, position: Callable[[Any], int]) -> np.ndarray:
    """Of a slice, a mask or a list; or, with no dimension, of anything else."""
    if isinstance(key, slice):
        if (
            not all(isinstance(end, Integral | None) for end in (key.start, key.stop, key.step))
            or key.step == 0
        ):
            raise InputError(f"a slice counts positions, and takes no names; got {key!r}")
        return np.arange(*key.indices(count))
    if not isinstance(key, list | range) and not getattr(key, "ndim", 0):
        return np.array(position(key))
    keys = listed("the index", key)
    if keys and all(isinstance(one, bool | np.bool_) for one in keys):
        if len(keys) != count:
            raise InputError(f"the mask has {len(keys):,} entries, and needs {count:,}")
        return np.flatnonzero(keys)
    return np.array(list(map(position, keys)), np.intp)


def _row(H: FiniteClass, key: Any) -> int:
    if isinstance(key, int | np.integer):
        if not -len(H) <= key < len(H):
            raise IndexError(f"there is no hypothesis {key}: the class has {len(H):,}")
        return int(key) % len(H)
    found = H.rows_named.get(key, ()) if isinstance(key, Hashable) else ()
    if len(found) != 1:
        raise InputError(
            f"{'several different hypotheses are' if found else 'no hypothesis is'} named {key!r}"
        )
    return next(iter(found))


def _column(H: FiniteClass, key: Any) -> int:
    from_the_end = isinstance(key, int) and -H.width <= key < 0 and key not in (H.instance_names or ())
    return key + H.width if from_the_end else H.position(key)
