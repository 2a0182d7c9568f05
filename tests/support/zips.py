"""The example's zip, packed again with changes."""

import io
import struct
import zipfile

from tests.support.command import EXAMPLE

with zipfile.ZipFile(EXAMPLE) as example:
    MEMBERS = {name: example.read(name) for name in example.namelist()}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def with_configuration(content):
    return zipped(MEMBERS | {"configuration.json": content})


def claiming(size):
    content = bytearray(zipped(MEMBERS))
    struct.pack_into("<I", content, content.rindex(b"coefficients.bin") - 22, size)
    return bytes(content)
