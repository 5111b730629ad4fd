from setterkit import Random


def no_plateau(rng: Random, size: int) -> dict[str, object]:
    """Heights repeat on a slant, so no two neighbours are level."""
    heights = rng.shuffled("0123456789")
    return {
        "M": size,
        "row": ["".join(heights[(3 * y + x) % 10] for x in range(size)) for y in range(size)],
    }
