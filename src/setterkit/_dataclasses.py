"""The part of `dataclasses` that tk uses, with each method made when it is first called.

The standard decorator takes about 1 ms a class, which for tk's classes is more than most commands' work.
`dataclasses.fields`, `asdict` and `replace` accept these classes, and a type checker sees the standard ones.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

__all__ = ["dataclass", "field", "replace"]


class _OnFirstUse:
    """A class attribute that replaces itself with `make()`."""

    def __init__(self, cls: type, name: str, make: Callable[[], Any]) -> None:
        self.cls, self.name, self.make = cls, name, make

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        made = self.make()
        setattr(self.cls, self.name, made)
        return made.__get__(instance, owner) if callable(made) else made


class _Factory:
    def __init__(self, *, default_factory: Callable[[], Any]) -> None:
        self.make = default_factory


def _init_source(cls: type, defaults: dict[str, Any], frozen: bool) -> str:
    parameters, lines = ["self"], []
    for name in cls.__annotations__:
        parameters.append(f"{name}=__defaults[{name!r}]" if name in defaults else name)
        if isinstance(defaults.get(name), _Factory):
            lines.append(f"if {name} is __defaults[{name!r}]: {name} = {name}.make()")
        lines.append(f"__set(self, {name!r}, {name})" if frozen else f"self.{name} = {name}")
    lines.append("self.__post_init__()" if hasattr(cls, "__post_init__") else "pass")
    return f"({', '.join(parameters)}):" + "".join(f"\n {line}" for line in lines)


def _method(cls: type, name: str, defaults: dict[str, Any], frozen: bool) -> Any:
    own, others = ("".join(f"{side}.{each}, " for each in cls.__annotations__) for side in ("self", "other"))
    sources = {
        "__init__": _init_source(cls, defaults, frozen),
        "__hash__": f"(self): return hash(({own}))",
        "__eq__": f"(self, other): return ({own}) == ({others}) "
        "if other.__class__ is self.__class__ else NotImplemented",
    }
    names: dict[str, Any] = {"__defaults": defaults, "__set": object.__setattr__, "__name__": cls.__module__}
    exec(f"def {name}{sources[name]}", names)
    names[name].__qualname__ = f"{cls.__qualname__}.{name}"
    return names[name]


def _of_standard_twin(cls: type, name: str, defaults: dict[str, Any], frozen: bool) -> Any:
    import dataclasses

    members = {
        key: dataclasses.field(default_factory=value.make) if isinstance(value, _Factory) else value
        for key, value in defaults.items()
    }
    members.update(__annotations__=cls.__annotations__, __module__=cls.__module__)
    return getattr(dataclasses.dataclass(frozen=frozen)(type(cls.__name__, (), members)), name)


def _repr(self: Any) -> str:
    shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in self.__match_args__)
    return f"{type(self).__qualname__}({shown})"


def _refuse(self: object, name: str, *value: object) -> None:
    from dataclasses import FrozenInstanceError

    raise FrozenInstanceError(f"cannot {'assign to' if value else 'delete'} field {name!r}")


def _replace(record: Any, /, **changes: Any) -> Any:
    for name in record.__match_args__:
        if name not in changes:
            changes[name] = getattr(record, name)
    return type(record)(**changes)


def _dataclass(cls: type | None = None, /, *, frozen: bool = False, eq: bool = True) -> Any:
    """The class's fields are its own annotations; none is inherited."""
    if cls is None:
        return partial(_dataclass, frozen=frozen, eq=eq)
    defaults = {name: vars(cls)[name] for name in cls.__annotations__ if name in vars(cls)}
    makers = {
        **dict.fromkeys(("__init__", "__eq__", "__hash__") if eq else ("__init__",), _method),
        **dict.fromkeys(("__dataclass_fields__", "__dataclass_params__"), _of_standard_twin),
    }
    members: dict[str, Any] = {
        name: _OnFirstUse(cls, name, partial(make, cls, name, defaults, frozen))
        for name, make in makers.items()
    }
    members.update(__match_args__=tuple(cls.__annotations__), __repr__=_repr, __replace__=_replace)
    if frozen:
        members.update(__setattr__=_refuse, __delattr__=_refuse)
    elif eq:
        members.update(__hash__=None)
    for name, member in members.items():
        if vars(cls).get(name) is None:
            setattr(cls, name, member)
    return cls


if TYPE_CHECKING:
    from dataclasses import dataclass, field, replace
else:
    dataclass, field, replace = _dataclass, _Factory, _replace
