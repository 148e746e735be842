"""Pixels as a PNG. Pillow tries filters on each row, which for a plot is thrice as slow and no smaller."""

import struct
import zlib

import numpy as np

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGBA = 8, 6


def encode_png(pixels: np.ndarray) -> bytes:
    height, width, channels = pixels.shape
    rows = np.zeros((height, 1 + width * channels), np.uint8)  # Each starts with its filter: none.
    rows[:, 1:] = pixels.reshape(height, -1)
    header = struct.pack(">IIBBxxx", width, height, _BITS, _RGBA)
    chunks = [(b"IHDR", header), (b"IDAT", zlib.compress(rows.data, level=1)), (b"IEND", b"")]
    return _SIGNATURE + b"".join(
        len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4) for name, data in chunks
    )
