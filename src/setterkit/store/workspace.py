"""Where a problem's files are: in the workspace, or else among the shipped problems."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path

from setterkit.base.errors import UsageError, did_you_mean
from setterkit.model.format import Spec
from setterkit.store.cache import cached
from setterkit.store.files import read_bytes

_NAME = re.compile(r"\w[\w.+-]*")


def shipped_root() -> Path:
    package = Path(__file__).parent.parent
    bundled = package / "_bundled"
    return bundled if bundled.is_dir() else package.parent.parent  # the checkout, in an editable install


@dataclass(frozen=True)
class ProblemFiles:
    """A problem's checked description, and where the rest of it lies."""

    name: str
    root: Path  # holds validators/, gen/, ...: the workspace, or the shipped problems
    workspace: Path  # output always goes here
    spec: Spec
    imported: bool = False  # its programs are other people's
    sandbox: bool = True  # False runs other people's programs with the user's own rights

    def file(self, folder: str, suffix: str) -> Path | None:
        """`FOLDER/NAME.SUFFIX`, if the problem has it."""
        path = self.root / folder / f"{self.name}{suffix}"
        return path if path.is_file() else None

    @property
    def reference_dir(self) -> Path:
        return self.root / "reference" / self.name

    @property
    def seeds_dir(self) -> Path:
        return self.root / "seeds" / self.name

    @property
    def roster_path(self) -> Path:
        return self.seeds_dir / "groups.json"

    @property
    def testset_dir(self) -> Path:
        return self.workspace / "testsets" / self.name

    def shown(self, path: Path) -> str:
        """A path as messages give it: from the problem's root, where it lies inside."""
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else str(path)


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise UsageError(
            f"{name!r} is not a problem's name",
            hint="a name has letters, digits, '-' and '_': give 'clouds' for validators/clouds.yaml",
        )


def problem_roots(workspace: Path) -> dict[str, Path]:
    """Each problem's name and root, in order of name. The workspace's own hide shipped ones."""
    roots = {
        path.stem: root
        for root in (shipped_root(), workspace)
        for path in (root / "validators").glob("*.*")
        if _NAME.fullmatch(path.stem) and path.suffix.lower() in (".yaml", ".yml")
    }
    return dict(sorted(roots.items()))


def open_problem(workspace: Path, name: str, sandbox: bool = True) -> ProblemFiles:
    check_name(name)
    workspace = workspace.absolute()
    source = f"validators/{name}.yaml"
    misnamed = (path for path in (workspace / "validators").glob(f"{name}.[yY]*") if path.stem == name)
    if not (workspace / source).exists() and (odd := next(misnamed, None)):
        raise UsageError("a description's name ends in .yaml", f"validators/{odd.name}", hint="rename it")
    root = next((root for root in (workspace, shipped_root()) if (root / source).exists()), None)
    if root is None:
        known = problem_roots(workspace)
        raise UsageError(
            f"no problem named '{name}': there is no {source}",
            hint=did_you_mean(name, known) or f"'tk list' shows the problems; 'tk new {name}' starts one",
        )
    data = read_bytes(root / source)

    def parse() -> Spec:
        from setterkit.loader.problem import parse_spec

        return parse_spec(data, name, source)

    problem = ProblemFiles(name, root, workspace, cached("spec", name.encode() + b"\0" + data, parse))
    return _with_roster(replace(problem, imported=_is_imported(problem, data), sandbox=sandbox))


def _is_imported(problem: ProblemFiles, description: bytes) -> bool:
    """Earlier releases wrote no roster; their imports show by the seeds, or by limits above the draft."""
    return (
        problem.roster_path.exists()
        or any(problem.seeds_dir.glob("imported-*.in"))
        or re.search(rb"\n  output: \S+\s+# A draft\.", description) is not None
    )


def _with_roster(problem: ProblemFiles) -> ProblemFiles:
    path, spec = problem.roster_path, problem.spec
    if not (path.exists() or (spec.subtasks and any(problem.seeds_dir.glob("imported-*.in")))):
        return problem
    from setterkit.store.roster import read_roster, roster_of_set

    if path.exists():
        return replace(problem, spec=replace(spec, roster=read_roster(path, problem.shown(path), spec)))
    return replace(problem, spec=replace(spec, roster=roster_of_set(problem.testset_dir, spec)))
