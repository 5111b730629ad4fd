"""What the tests of the constraints share."""

from setterkit.generate.draw.attempts import draw
from setterkit.loader.problem import parse_spec
from setterkit.validate.api import read_values, validate


def spec_of(body, values, require=(), cases=0, more=""):
    """`body` once, or in each of up to `cases` cases."""
    if cases:
        body, require = f"t, {{repeat: t, lines: [{body}], require: {list(require)}}}", ()
        values = f"t: 1..{cases}, {values}"
    return parse_spec(f"input: [{body}]\nvalues: {{{values}}}\nrequire: {list(require)}\n{more}".encode())


def text(*rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


def both(spec, data):
    plain = validate(spec, data, fast=False)
    assert plain == validate(spec, data, fast=True)
    return plain


def drawn(spec, seeds=3, scale="full"):
    """Each input's values and description. It is of the size that was asked for, with no copied cases."""
    for seed in range(seeds):
        found = draw(spec.input, seed, scale)
        assert not found.starved
        assert not found.copied
        yield read_values(spec.input, found.data), found.why


def distances(start, arcs):
    found, layer = {start: 0}, [start]
    for node in layer:
        for head in arcs(node):
            if head not in found:
                found[head] = found[node] + 1
                layer.append(head)
    return found
