"""Archives made in memory. A name is text, raw bytes in any code page, or a ready member."""

import io
import tarfile
import zipfile


class _RawName(zipfile.ZipInfo):
    def _encodeFilenameFlags(self):
        return self.orig_filename.encode("latin-1"), self.flag_bits


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            if isinstance(name, bytes):
                name = _RawName(name.decode("latin-1"))
            archive.writestr(zipfile.ZipInfo(name) if isinstance(name, str) else name, data, method)
    return packed.getvalue()


def tar_of(files, compression=""):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}", format=tarfile.GNU_FORMAT) as archive:
        for name, data in files.items():
            if isinstance(name, bytes):
                name = name.decode("utf-8", "surrogateescape")
            member = tarfile.TarInfo(name) if isinstance(name, str) else name
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()
