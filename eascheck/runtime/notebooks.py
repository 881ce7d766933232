"""The hooks by which a class or a result displays itself in Jupyter, and a result prints itself."""

from importlib import import_module


class Displayed:
    """A subclass has a renderer under its name in `display.notebooks`, or else shows what it prints."""

    def _repr_html_(self) -> str:
        return import_module("eascheck.display.notebooks").render(_name(self), self)


class Printed(Displayed):
    """A subclass has its wording under its name in `display.sentences`. Both modules load on first use."""

    def __str__(self) -> str:
        return import_module("eascheck.display.sentences").worded(_name(self), self)


def _name(thing: Displayed) -> str:
    return next(kind.__name__ for kind in type(thing).__mro__ if {Displayed, Printed} & {*kind.__bases__})
