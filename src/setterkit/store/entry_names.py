"""Names inside an upload: system litter, and a form that is safe to write."""

from __future__ import annotations

import re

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


def is_litter(name: str) -> bool:
    return re.search(_LITTER, name) is not None


def wholly_undecoded(name: str) -> str:
    """Where a part is not UTF-8, its bytes that happen to be would show as letters of another script."""
    if name.isascii():
        return name
    parts = ((part, part.encode("utf-8", "surrogateescape")) for part in re.split(r"([/\\])", name))
    return "".join(
        part if escaped(part) == part else raw.decode("ascii", "surrogateescape") for part, raw in parts
    )


def escaped(name: str) -> str:
    """Each byte that could not be decoded becomes `%XX`, which any file or table can hold."""
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", name)


def relative_name(name: str) -> str:
    """With '/' between its parts, and with no root, drive or '..' to lead out of a folder."""
    parts = re.sub(r"^[A-Za-z]:(?=[/\\])", "", name).replace("\\", "/").split("/")
    return escaped("/".join(part for part in parts if part not in ("", ".", ".."))) or "_"


def writable_name(name: str) -> str:
    """A relative name that every system can make, and takes for a plain file."""
    return "/".join(map(_writable_part, relative_name(name).split("/")))


def _writable_part(part: str) -> str:
    part = re.sub(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]|[. ]$', "_", part)
    part = part.encode()[-_MAX_PART_BYTES:].decode(errors="ignore")
    return f"_{part}" if re.match(_RESERVED, part) else part
