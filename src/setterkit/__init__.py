"""Write a contest problem's format once; generate, validate, check and judge from it.

`load(name)` gives a problem. Only the names in `__all__` are public, and each is imported when first used.
"""

TYPE_CHECKING = False  # importing `typing` would cost more than all the rest of this file

if TYPE_CHECKING:
    from setterkit.api import Problem, load
    from setterkit.base.errors import JuryError, SpecError, TkError, UsageError
    from setterkit.check.reader import Reader
    from setterkit.check.records import CheckResult
    from setterkit.generate.shapes import Random
    from setterkit.model.values import Values
    from setterkit.validate.records import Fault, Repair, Validation
    from setterkit.workflows.gen.build import GeneratedTest, Suite
    from setterkit.workflows.validate.records import CheckedTest, Upload

_EXPORTS = {
    "api": ("Problem", "load"),
    "check.reader": ("Reader",),
    "check.records": ("CheckResult",),
    "base.errors": ("JuryError", "SpecError", "TkError", "UsageError"),
    "generate.shapes": ("Random",),
    "model.values": ("Values",),
    "validate.records": ("Fault", "Repair", "Validation"),
    "workflows.gen.build": ("GeneratedTest", "Suite"),
    "workflows.validate.records": ("CheckedTest", "Upload"),
}

__all__ = [
    "CheckResult",
    "CheckedTest",
    "Fault",
    "GeneratedTest",
    "JuryError",
    "Problem",
    "Random",
    "Reader",
    "Repair",
    "SpecError",
    "Suite",
    "TkError",
    "Upload",
    "UsageError",
    "Validation",
    "Values",
    "load",
]

if not TYPE_CHECKING:  # so that a type checker still reports a misspelt name

    def __getattr__(name):
        from importlib import import_module

        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
