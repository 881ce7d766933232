"""Finite hypothesis classes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from eascheck.model.frames import frame_parts
from eascheck.model.labels import Label, code_type, encode_array, encode_lists, missing_label, ordered
from eascheck.runtime.errors import InputError, LimitError, listed
from eascheck.runtime.notebooks import Displayed
from eascheck.runtime.text import counted

MAX_CELLS = 1 << 30


class FiniteClass(Displayed):
    """A table of labels: `rows[h][x]` is what hypothesis `h` says of instance `x`.

    As a collection it is its distinct rows, in order of first appearance: `len`, iteration, `in`, indexing,
    `np.asarray`, `to_frame` and the operations all see those.

    Parameters
    ----------
    rows
        Lists, a two-dimensional array or a DataFrame, whose index and columns then give the names.
        A row may be a string, one label a character, where digits stand for integers.
    hypotheses, instances
        Optional names.
    features
        Optional vectors, one for each instance. Learners are then shown these.
    undefined
        The mark of a cell at which a hypothesis gives no label. A class with such a cell is `partial`.
        A DataFrame's missing values get this mark.
    row_names
        Whether a DataFrame's first column holds names, or how many columns do. It is needed if they seem to.

    Attributes
    ----------
    labels
        The labels that occur, in standard order. A *code* is a position in this tuple.
    marks
        What each code stands for: the labels, and then `undefined` if the class is partial.
    codes
        The rows as given, as codes.
    table
        The distinct rows as codes, in order of first appearance. Solvers work on this.
    cells, distinct_cells
        `codes` and `table` for code that knows of partial classes, which refuse to give those two. An
        undefined cell holds `len(labels)`.
    representatives
        For each row of `table`, the index of the first given row that equals it.
    distinct_index
        For each given row, its row in `table`.
    sorted_order, sorted_bits
        What merging the duplicates leaves behind: the rows of `table` in a lexicographic order and, with
        at most two labels, those rows as 64-bit words.

    Examples
    --------
    >>> H = FiniteClass(["00", "01", "11", "01"])
    >>> H
    <FiniteClass: 3 hypotheses, 2 instances, 2 labels>
    >>> H.row(3), H.duplicates
    ((0, 1), 1)
    """

    def __init__(
        self,
        rows: Any,
        *,
        hypotheses: Iterable[Hashable] | None = None,
        instances: Iterable[Hashable] | None = None,
        features: Any = None,
        undefined: Label | None = None,
        row_names: int | None = None,
    ) -> None:
        if isinstance(rows, FiniteClass):
            hypotheses = rows.hypothesis_names if hypotheses is None else hypotheses
            instances = rows.instance_names if instances is None else instances
            features = rows.features if features is None else features
            if rows.partial and undefined not in (None, rows.undefined):
                raise InputError(f"this class has undefined cells already, marked {rows.undefined!r}")
            rows, undefined = rows.rows, rows.undefined if rows.partial else undefined
        if hasattr(rows, "columns") and hasattr(rows, "isna"):
            rows, index, columns = frame_parts(rows, row_names, undefined)
            hypotheses = index if hypotheses is None else hypotheses
            instances = columns if instances is None else instances
        elif row_names:
            raise InputError("row_names is for a DataFrame; give other names as hypotheses=")
        self._build(*encode_rows(rows), hypotheses, instances, features, undefined)

    @classmethod
    def from_codes(
        cls,
        codes: np.ndarray,
        labels: Sequence[Label],
        *,
        hypotheses: Iterable[Hashable] | None = None,
        instances: Iterable[Hashable] | None = None,
        features: Any = None,
        undefined: Label | None = None,
    ) -> "FiniteClass":
        """The class whose cell is `labels[codes[h, x]]`. The labels may repeat or go unused."""
        codes, used = encode_rows(codes)
        named = [labels[int(code)] for code in used]  # type: ignore[call-overload]
        standard = ordered(named)
        if list(standard) != named:
            number = {label: code for code, label in enumerate(standard)}
            codes = np.array([number[label] for label in named], code_type(len(standard)))[codes]
        self = cls.__new__(cls)
        self._build(codes, standard, hypotheses, instances, features, undefined)
        return self

    @staticmethod
    def from_sets(sets: Any, instances: Iterable[Hashable] | None = None) -> "FiniteClass":
        """The indicators of some sets, or of a dictionary of named sets. The instances default to their elements.

        >>> list(FiniteClass.from_sets([{"a"}, {"a", "b"}]))
        [(1, 0), (1, 1)]
        """
        from eascheck.model import conversions

        return conversions.from_sets(sets, instances)

    @staticmethod
    def from_functions(functions: Any, instances: Any, *, undefined: Label | None = None) -> "FiniteClass":
        """The values of some functions, or of a dictionary of named ones. With `undefined`, they may return None.

        The instances become names, or features if they are lists or the rows of an array.
        """
        from eascheck.model import conversions

        return conversions.from_functions(functions, instances, undefined)

    def _build(
        self,
        codes: np.ndarray,
        labels: tuple[Label, ...],
        hypotheses: Iterable[Hashable] | None,
        instances: Iterable[Hashable] | None,
        features: Any,
        undefined: Label | None,
    ) -> None:
        self.partial = undefined is not None and undefined in labels
        self.undefined = undefined if self.partial else None
        self.marks = labels
        if self.partial:
            codes, self.marks = _move_last(codes, labels, labels.index(undefined))
        self.cells, self.labels = codes, self.marks[: len(labels) - self.partial]
        self.hypothesis_names = _names("hypothesis", hypotheses, codes.shape[0])
        self.instance_names = _names("instance", instances, codes.shape[1])
        if self.instance_names and len(set(self.instance_names)) < codes.shape[1]:
            repeated = Counter(self.instance_names).most_common(1)[0][0]
            raise InputError(f"two instances are named {repeated!r}; give each its own name")
        self.features = None if features is None else _features(features, codes)
        packed = pack_rows(codes, len(labels))
        self.representatives, self.distinct_index, self.sorted_order = _sort_rows(packed)
        self.sorted_bits = packed[self.representatives[self.sorted_order]] if len(labels) <= 2 else None
        self.distinct_cells = (
            codes if len(self.representatives) == len(codes) else codes[self.representatives]
        )
        for array in (self.cells, self.distinct_cells, self.representatives, self.distinct_index):
            array.flags.writeable = False

    @cached_property
    def codes(self) -> np.ndarray:
        return self._total().cells

    @cached_property
    def table(self) -> np.ndarray:
        return self._total().distinct_cells

    @cached_property
    def sorted_cells(self) -> np.ndarray:
        """The distinct rows in `sorted_order`, which keeps similar hypotheses together in a bitset."""
        return self.distinct_cells.take(self.sorted_order, axis=0)

    def _total(self) -> "FiniteClass":
        if self.partial:
            raise InputError(
                f"this class is partial (its cells marked {self.undefined!r} are undefined), "
                "and this question needs a label in every cell"
            )
        return self

    def __len__(self) -> int:
        """The number of distinct hypotheses."""
        return len(self.distinct_cells)

    def __repr__(self) -> str:
        partial = "partial " * self.partial
        rows = counted(len(self), f"{partial}hypothesis", f"{partial}hypotheses")
        return (
            f"<FiniteClass: {rows}, {counted(self.width, 'instance')}, {counted(len(self.labels), 'label')}>"
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> "FiniteClass":
        return self  # immutable, so copies of a learner share it

    @property
    def width(self) -> int:
        """The number of instances."""
        return self.cells.shape[1]

    @property
    def duplicates(self) -> int:
        """How many given rows repeat an earlier one."""
        return len(self.cells) - len(self)

    @cached_property
    def rows(self) -> tuple[tuple[Label, ...], ...]:
        """The rows as given."""
        return tuple(map(self.row, range(len(self.cells))))

    def row(self, h: int) -> tuple[Label, ...]:
        """The labels of the given row `h`."""
        return tuple(map(self.marks.__getitem__, self.cells[h].tolist()))

    def label(self, h: int, instance: Any) -> Label:
        """What the given row `h` says of an instance."""
        return self.marks[self.cells[h, self.position(instance)]]

    @cached_property
    def instances(self) -> Sequence[Any]:
        """What a learner is shown for each column: its read-only feature vector, its name or its number."""
        if self.features is not None:
            return tuple(self.features)
        return self.instance_names or range(self.width)

    def position(self, instance: Any) -> int:
        """The column of an instance, given by its name, its feature vector or its number, in that order."""
        if self.features is not None and isinstance(instance, np.ndarray | list | tuple):
            column = self._columns.get(tuple(instance.tolist() if hasattr(instance, "tolist") else instance))
        else:
            column = self._columns.get(instance) if isinstance(instance, Hashable) else None
        if column is not None:
            return column
        if isinstance(instance, Integral) and 0 <= int(instance) < self.width:
            return int(instance)
        names = " or their names" if self.instance_names else ""
        raise InputError(f"{instance!r} is not an instance of this class: use 0 to {self.width - 1}{names}")

    @cached_property
    def _columns(self) -> dict[Hashable, int]:
        vectors = [] if self.features is None else map(tuple, self.features.tolist())
        return {key: x for keys in (self.instance_names or (), vectors) for x, key in enumerate(keys)}

    def hypothesis_name(self, h: int) -> str:
        return str(self.hypothesis_names[h]) if self.hypothesis_names else f"h{h}"

    def instance_name(self, x: int) -> str:
        return str(self.instance_names[x]) if self.instance_names else f"x{x}"

    @cached_property
    def rows_named(self) -> Mapping[Hashable, set[int]]:
        """For each hypothesis name, the distinct rows that have it."""
        found = defaultdict(set)
        for name, row in zip(self.hypothesis_names or (), self.distinct_index.tolist(), strict=False):
            found[name].add(row)
        return dict(found)

    def __iter__(self) -> Iterator[tuple[Label, ...]]:
        return map(self.row, self.representatives.tolist())

    def __contains__(self, row: Any) -> bool:
        code, known = self._row_keys
        codes = [code.get(label) if isinstance(label, Hashable) else None for label in _cells(0, row)]
        return None not in codes and np.array(codes, self.cells.dtype).tobytes() in known

    @cached_property
    def _row_keys(self) -> tuple[dict[Label, int], frozenset[bytes]]:
        rows = np.ascontiguousarray(self.distinct_cells).view(f"V{self.width * self.cells.itemsize}")
        return {mark: i for i, mark in enumerate(self.marks)}, frozenset(rows.ravel().tolist())

    def __getitem__(self, key: Any) -> Any:
        """`H[h]` is a row and `H[h, x]` a label. Slices, lists and masks on both axes give a class.

        A whole number is a row's position, and anything else its name. An instance is as for `position`.
        """
        from eascheck.model import operations

        return operations.item(self, key)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise ValueError("a class holds codes, so its labels cannot be had without a copy")
        from eascheck.model import conversions

        return np.asarray(conversions.to_array(self, self.marks), dtype)

    def to_frame(self) -> Any:
        """A pandas DataFrame with the names as its axes, and missing values for undefined cells."""
        from eascheck.model import conversions

        return conversions.to_frame(self)

    def union(self, *others: "FiniteClass") -> "FiniteClass":
        """The hypotheses of any of the classes: `H | G`. Instances are matched by name, or else by position."""
        from eascheck.model import operations

        return operations.set_operation([self, *others], lambda has: has.any(axis=0))

    def intersection(self, *others: "FiniteClass") -> "FiniteClass":
        """The hypotheses of all the classes: `H & G`. For the intersections of concepts, see `combine`."""
        from eascheck.model import operations

        return operations.set_operation([self, *others], lambda has: has.all(axis=0))

    def difference(self, *others: "FiniteClass") -> "FiniteClass":
        """The hypotheses that none of the others has: `H - G`."""
        from eascheck.model import operations

        return operations.set_operation([self, *others], lambda has: ~has[1:].any(axis=0))

    def product(self, *others: "FiniteClass") -> "FiniteClass":
        """A hypothesis of each class, side by side on the disjoint union of their instances: `H * G`."""
        from eascheck.model import operations

        return operations.product([self, *others])

    def complement(self, labels: Iterable[Label] | None = None) -> "FiniteClass":
        """The same rows with the two labels swapped: `~H`. `labels` names them, if only one occurs."""
        from eascheck.model import operations

        return operations.complement(self, labels)

    __or__, __and__, __sub__, __mul__, __invert__ = union, intersection, difference, product, complement

    def dual(self) -> "FiniteClass":
        """The class in which the instances are hypotheses, and the distinct hypotheses instances."""
        from eascheck.model import operations

        return operations.dual(self)

    def restrict(self, examples: Any) -> "FiniteClass":
        """The hypotheses that have these labels, given as `{instance: label}` or as such pairs."""
        from eascheck.model import operations

        return self[operations.consistent(self, examples)]

    def project(self, instances: Iterable[Any]) -> "FiniteClass":
        """The class on these instances alone, in this order."""
        columns = np.array([self.position(x) for x in listed("instances", instances)], np.intp)
        columns = np.sort(columns) if isinstance(instances, set | frozenset) else columns
        from eascheck.model import operations

        return operations.select(self, np.arange(len(self)), columns)

    def combine(
        self, function: str | Callable[..., Label], *others: "FiniteClass", k: int | None = None
    ) -> "FiniteClass":
        """All x ↦ function(h₁(x), h₂(x), …), with a hypothesis from each class, or any `k` from this one.

        `function` may be "or", "and", "xor" or "majority". Where an argument is undefined, so is the result.

        >>> list(FiniteClass(["100", "010", "001"]).combine("or", k=2))
        [(1, 0, 0), (1, 1, 0), (1, 0, 1), (0, 1, 0), (0, 1, 1), (0, 0, 1)]
        """
        from eascheck.model import pointwise

        return pointwise.combine(function, [self, *others], k)


def _move_last(
    codes: np.ndarray, marks: tuple[Label, ...], code: int
) -> tuple[np.ndarray, tuple[Label, ...]]:
    if len(marks) == 1:
        raise InputError("every cell of this class is undefined")
    order = [*range(code), *range(code + 1, len(marks)), code]
    return np.argsort(order).astype(codes.dtype)[codes], tuple(marks[old] for old in order)


def distinct_rows(codes: np.ndarray, label_count: int) -> tuple[np.ndarray, np.ndarray]:
    """The index of each distinct row's first appearance, and for each row its number among those."""
    return _sort_rows(pack_rows(codes, label_count))[:2]


def pack_rows(codes: np.ndarray, label_count: int) -> np.ndarray:
    """Each row as whole 64-bit words, with a bit for each cell if there are two labels."""
    if label_count <= 2:
        cells = np.packbits(codes, axis=1, bitorder="little")
    else:
        cells = np.ascontiguousarray(codes).view(np.uint8)
    packed = np.zeros((len(cells), -(-cells.shape[1] // 8)), np.int64)
    packed.view(np.uint8)[:, : cells.shape[1]] = cells
    return packed


def _sort_rows(packed: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    keys = packed if packed.shape[1] == 1 else packed.view(f"S{8 * packed.shape[1]}")
    _, first, group = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    is_first = np.zeros(len(keys), bool)
    is_first[first] = True
    in_order = (np.cumsum(is_first) - 1)[first]
    return np.flatnonzero(is_first), in_order[group], in_order


def check_size(hypotheses: int, instances: int) -> None:
    """Refuse a table that is empty or too large, before it is built."""
    if not hypotheses:
        raise InputError("the class is empty: it needs at least one hypothesis")
    if not instances:
        raise InputError("the class has no instances: its rows are empty")
    if hypotheses * instances > MAX_CELLS:
        size = f"{hypotheses:,} × {instances:,}" if hypotheses * instances < 10**30 else "over 10^30"
        raise LimitError(f"the table would have {size} cells, and the limit is {MAX_CELLS:,}")


def encode_rows(rows: Any) -> tuple[np.ndarray, tuple[Label, ...]]:
    """A table as codes, and its labels."""
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        check_size(*rows.shape)
        if hasattr(rows, "mask") and np.ma.is_masked(rows):
            raise missing_label(*np.argwhere(np.ma.getmaskarray(rows))[0])
        return encode_array(np.asarray(rows))
    return encode_lists(equal_rows(rows))


def equal_rows(rows: Any) -> list[Sequence[Label]]:
    """The rows as sequences, checked to be of one length."""
    if (
        isinstance(rows, str | bytes | Mapping)
        or not isinstance(rows, Iterable)
        or getattr(rows, "ndim", 1) != 1
    ):
        raise InputError(
            f"rows must be a table of labels; got {type(rows).__name__}. To read a file, use load()"
        )
    rows = [_cells(h, row) for h, row in enumerate(rows)]
    check_size(len(rows), len(rows[0]) if rows else 0)
    for h, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                f"row {h} (counting from 0) has {counted(len(row), 'label')}, but row 0 has {len(rows[0])}"
            )
    return rows


def _cells(h: int, row: Any) -> Sequence[Label]:
    if isinstance(row, list | tuple):
        return row
    if isinstance(row, str):
        return [int(mark) if mark in "0123456789" else mark for mark in row]
    if isinstance(row, Mapping | set | frozenset) or not isinstance(row, Iterable):
        raise InputError(f"row {h} (counting from 0) is {row!r}; a row is a list of labels, one an instance")
    return row.tolist() if isinstance(row, np.ndarray) else list(row)


def _names(kind: str, names: Iterable[Hashable] | None, count: int) -> tuple[Hashable, ...] | None:
    if names is None:
        return None
    given = tuple(listed(f"the {kind} names", names))
    if len(given) != count:
        raise InputError(f"the table needs {count} {kind} names; got {len(given)}")
    if not all(isinstance(name, Hashable) for name in given):
        raise InputError(f"{kind} names must be hashable; pass vectors as features=")
    return given


def _features(features: Any, codes: np.ndarray) -> np.ndarray:
    try:
        vectors = np.array(features)
        vectors = vectors.astype(np.int64 if vectors.dtype.kind in "biu" else float)
    except (TypeError, ValueError):
        raise InputError("features must be vectors of numbers, all of one length") from None
    vectors = vectors[:, None] if vectors.ndim == 1 else vectors
    if vectors.ndim != 2 or len(vectors) != codes.shape[1] or not np.isfinite(vectors).all():
        raise InputError(
            f"features must be {codes.shape[1]} vectors of finite numbers, one for each instance"
        )
    seen: dict[tuple[float, ...], int] = {}
    for x, vector in enumerate(vectors.tolist()):
        twin = seen.setdefault(tuple(vector), x)
        if twin != x and (codes[:, twin] != codes[:, x]).any():
            raise InputError(
                f"instances {twin} and {x} have equal features, yet a hypothesis tells them apart"
            )
    vectors.flags.writeable = False
    return vectors
