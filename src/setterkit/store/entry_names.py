"""Names inside an upload: their code page, system litter, and a form that is safe to write."""

from __future__ import annotations

import re
from collections.abc import Sequence

MANIFEST = "manifest.json"

# Patterns that few calls need are left as text, since compiling one takes up to a millisecond.
_LITTER = (
    r"(?i)(^|/)(__MACOSX|\.DS_Store|\.AppleDouble|\.Spotlight-V100|\.Trashes|\.fseventsd|\.directory|Thumbs\.db"
    r"|ehthumbs\.db|desktop\.ini|\$RECYCLE\.BIN|System Volume Information|\.git(keep|ignore|attributes)?"
    r"|\.svn|\.hg|\.idea|\.vscode|__pycache__"
    r"|(\._|~\$|\.~lock\.|\.tk-)[^/]*|[^/]*(~|\.swp|:Zone\.Identifier))(/|$)"
)
_RESERVED = r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\.|$)"
_MAX_PART_BYTES = 200

# An archive does not say which code page its names are in. Of equally good readings the first wins.
_CODE_PAGES = ("cp866", "cp1251", "cp1125", "kz1048", "koi8_u")
_LETTER_SCORES = {
    **dict.fromkeys("оаеитнср", 4),
    **dict.fromkeys("івлкдмпуы", 3),
    **dict.fromkeys("язбгчьйқң", 2),
    **dict.fromkeys("хжшюцщэфїєғұүөә", 1),
    **dict.fromkeys("ъёґһ№", 0),
}


def is_litter(name: str) -> bool:
    return re.search(_LITTER, name) is not None


def decode_names(names: Sequence[bytes]) -> list[str]:
    """UTF-8 where a name is that; the rest in the one Cyrillic code page that reads best."""
    texts = [name.decode("utf-8", "surrogateescape") for name in names]
    legacy = [place for place, text in enumerate(texts) if re.search("[\udc80-\udcff]", text)]
    if legacy:
        sample = b"/".join(names[place] for place in legacy[:200])
        page = max(_CODE_PAGES, key=lambda page: _score(sample.decode(page, "replace")))
        for place in legacy:
            texts[place] = names[place].decode(page, "replace")
    return texts


def _score(text: str) -> float:
    score = 0.0
    for before, char in zip(f" {text}", text, strict=False):
        if not char.isascii():
            score += _LETTER_SCORES.get(char.lower(), -4)
            if char.isupper() and before.isalpha():
                score -= 4 if before.islower() else 0.25
    return score


def relative_name(name: str) -> str:
    """With '/' between its parts, and with no root, drive or '..' to lead out of a folder."""
    parts = re.sub(r"^[A-Za-z]:(?=[/\\])", "", name).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", "..")) or "_"


def writable_name(name: str) -> str:
    """A relative name that every system can make, and takes for a plain file."""
    return "/".join(map(_writable_part, relative_name(name).split("/")))


def _writable_part(part: str) -> str:
    part = re.sub(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]|[. ]$', "_", part)
    part = part.encode()[-_MAX_PART_BYTES:].decode(errors="ignore")
    return f"_{part}" if re.match(_RESERVED, part) else part
