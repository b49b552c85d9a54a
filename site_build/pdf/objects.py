"""The syntax of a PDF file: numbered objects, and the index of where each begins."""

import zlib
from typing import BinaryIO

import xxhash


def string(text: str) -> str:
    """In hexadecimal, so that nothing in it can be taken for syntax."""
    return f"<feff{text.encode('utf-16-be', 'replace').hex()}>"


def numbers(*values: float) -> str:
    """PDF knows no exponents."""
    return " ".join(f"{value:.3f}".rstrip("0").rstrip(".") for value in values)


class Objects:
    """Writes each object as it is added. A reference is a string such as "12 0 R"."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._hash, self._length = file, xxhash.xxh3_128(), 0
        self._offsets: list[int] = []
        self.last_stream = 0
        """Where the data of the latest stream begins."""
        self._write(b"%PDF-1.5\n%\xff\xff\xff\xff\n")

    def reserve(self) -> str:
        """For an object that others refer to before it can be written."""
        self._offsets.append(0)
        return f"{len(self._offsets)} 0 R"

    def add(self, entries: str, stream: bytes | None = None, *, at: str = "") -> str:
        reference = at or self.reserve()
        number = int(reference.partition(" ")[0])
        self._offsets[number - 1] = self._length
        if stream is None:
            self._write(f"{number} 0 obj\n<<{entries}>>\nendobj\n".encode())
        else:
            head = f"{number} 0 obj\n<<{entries} /Length {len(stream)}>>\nstream\n"
            self._write(head.encode())
            self.last_stream = self._length
            self._write(stream, b"\nendstream\nendobj\n")
        return reference

    def add_deflated(self, stream: bytes, entries: str = "") -> str:
        return self.add(f"{entries} /Filter /FlateDecode", zlib.compress(stream))

    def finish(self, root: str, info: str) -> None:
        """The index is a stream, because the older table cannot point beyond 10 GB."""
        index, start, name = self.reserve(), self._length, self._hash.hexdigest()
        self._offsets[-1], width = start, (start.bit_length() + 7) // 8
        rows = b"".join(b"\1" + offset.to_bytes(width) + b"\0" for offset in self._offsets)
        self.add(
            f"/Type /XRef /Size {len(self._offsets) + 1} /W [1 {width} 1] "
            f"/Root {root} /Info {info} /ID [<{name}> <{name}>]",
            bytes(1 + width) + b"\xff" + rows,
            at=index,
        )
        self._write(f"startxref\n{start}\n%%EOF\n".encode())

    def _write(self, *parts: bytes) -> None:
        for part in parts:
            self._file.write(part)
            self._hash.update(part)
            self._length += len(part)
