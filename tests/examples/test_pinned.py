from hashlib import sha256
from pathlib import Path

import pytest

import setterkit

EXAMPLES = {
    path.stem: path.parents[1] for path in Path(__file__).parents[2].glob("examples/*/validators/*.yaml")
}
SLOW = {"bonsai", "lassmeden", "planetbacke"}  # each takes 7 to 15 s to draw
PINNED = {
    "additiongame": "a08cdc2ab97d55b8",
    "bank": "263ed68ca3a921a2",
    "bjornesmagasin": "e86e38465679280a",
    "blackfriday": "1aef5d78becf70cd",
    "cowcrane": "c011a44f47b77dfa",
    "cykeltavlingen": "7a5a9ab2e9101416",
    "double_ended_priority_queue": "208ae90eebb1175d",
    "eulerian_trail_undirected": "fe508794f64b64f6",
    "faglaritrad": "28ede20fed0895de",
    "fladdermusen": "4c0657c426155e7b",
    "hogwarts": "0b0037e51126f2fa",
    "lca": "01d29ac61708cfeb",
    "losenordsnoja": "b70aefb21ee0f4f5",
    "minimum_spanning_tree": "fa048b656764a0df",
    "oddbinom": "3d01a89c16c331f3",
    "peragrams": "e66376ea8bf28247",
    "proteins": "41198d63a13346b3",
    "radar": "1e0cce9ebcd9df2b",
    "shortest_path": "75ce066baff565c0",
    "snurrigastolpar": "79c9baa4118ed4e7",
    "static_convex_hull": "8d22e16140050e38",
    "stjarnbilder": "cd91b3b67afcd08a",
    "tomosynthesis": "00dfa31144f8984d",
    "tvtittande2": "c69adf716eb74de6",
    "vacuum": "ceb6657cce8548e2",
    "vertex_add_path_sum": "4335be0171a3dde3",
    "xortris": "5ed79e8a00ceba65",
    "guess": "b1fd24e711a919b0",
    "coins": "0fcde76a1ee4b94f",
    "cut": "bca46df528639f71",
    "peak": "2527b6e52e85742a",
    "postcard": "62bcd19158c976ba",
    "triangle": "4dfde0ce20dccbd4",
}


@pytest.mark.parametrize("name", sorted(EXAMPLES.keys() - SLOW))
def test_an_examples_bytes_are_pinned(name):
    """A change here needs a new `columns.chance.VERSION`."""
    tests = setterkit.load(name, EXAMPLES[name]).generate(8, effort=0, answers=False).tests
    assert sha256(b"\0".join(test.input for test in tests)).hexdigest()[:16] == PINNED[name]
