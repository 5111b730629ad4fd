"""Messages between `tk` and a supervisor: a length, then a marshalled dict, with open files beside them."""

from __future__ import annotations

import _socket
import marshal
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Message = dict[str, Any]


def send(channel: _socket.socket, message: Message, fds: tuple[int, ...] = ()) -> None:
    body = marshal.dumps(message)
    data = len(body).to_bytes(4, "little") + body
    rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, memoryview(bytearray(4 * len(fds))).cast("i"))]
    for index, fd in enumerate(fds):
        rights[0][2][index] = fd
    sent = channel.sendmsg([data], rights if fds else [])
    if sent < len(data):
        channel.sendall(data[sent:])


def receive(channel: _socket.socket) -> tuple[Message, list[int]]:
    """Raises EOFError when the other side has gone."""
    head, rights, _, _ = channel.recvmsg(4, _socket.CMSG_SPACE(16))
    fds = [fd for _, _, data in rights for fd in memoryview(data).cast("i")]
    for fd in fds:
        os.set_inheritable(fd, False)
    size = int.from_bytes(head + _read(channel, 4 - len(head)), "little")
    return marshal.loads(_read(channel, size)), fds


def _read(channel: _socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        part = channel.recv(size - len(data))
        if not part:
            raise EOFError
        data += part
    return data


def copy(source: int, target: int, size: int) -> int:
    """Up to `size` bytes, from and to the files' present positions. Returns how many there were."""
    left = size
    while left and (block := os.read(source, min(left, 1 << 16))):
        left -= len(block)
        while block:
            block = block[os.write(target, block) :]
    return size - left
