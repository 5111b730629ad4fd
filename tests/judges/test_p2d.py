"""p2d turns a Polygon package into DOMjudge's, which calls the checker by its own convention."""

import zipfile
from pathlib import Path

from exchange.fixtures import MEAN, put


def test_p2d_converts_an_export_whose_checker_then_judges_alike(judge, exported, tk, tmp_path):
    p2d = judge("p2d")
    put(tmp_path, {"seeds/mean/attachments/tool.py": "pass\n"})
    package, results = exported(MEAN, "polygon")
    code, said = p2d("--yes", "--code", "A", "--output", "converted.zip", package)
    assert code == 0, said
    names = set(zipfile.ZipFile(tmp_path / "converted.zip").namelist())
    assert {"data/sample/01.in", "submissions/wrong_answer/coarse.py"} <= names
    assert (done := tk("import", "converted.zip")).code == 0, done.err
    again = tk("run", "converted", "--json").json["solutions"]
    verdicts = {Path(one["path"]).stem: one["verdict"] for one in again if one["role"] == "wrong"}
    assert verdicts == {"coarse": "WA", "near-total": "WA"}
    assert sorted(one["score"] for one in again) == sorted(one["score"] for one in results.values())
