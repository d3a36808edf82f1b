"""Rewrites the fixtures beside this script. Run it on x86-64, whose long double the tests expect."""

import gzip
import io
import pickle
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).parent
TYPES = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 f16 c8 c16 c32".split()


def coordinates(code: str = "f8") -> NDArray[np.generic]:
    """Cell (x, y, z) of 4x3x2 holds v = 100z + 10y + x: v + (v + 1)i if complex, v % 3 == 0 if boolean."""
    z, y, x = np.indices((2, 3, 4))
    v = 100 * z + 10 * y + x
    cells = {"b": v % 3 == 0, "c": v + (v + 1) * 1j}.get(code[0], v).astype(code)
    if code in ("f16", "c32"):
        # The last 6 bytes of a long double are padding, and NumPy leaves them unset.
        cells.view("u1").reshape(-1, 16)[:, 10:] = 0
    return cells


def saved(*arrays: NDArray[np.generic], version: tuple[int, int] | None = None) -> bytes:
    out = io.BytesIO()
    for array in arrays:
        np.lib.format.write_array(out, array, version)
    return out.getvalue()


def main() -> None:
    types = {}
    for code in TYPES:
        little = coordinates(code)
        big = little.byteswap().view(little.dtype.newbyteorder(">"))
        for order, array in (("little", little), ("big", big)):
            types[f"{code}-{order}-c"] = array
            types[f"{code}-{order}-fortran"] = np.asfortranarray(array)
    np.savez_compressed(HERE / "types.npz", **types)

    cube = coordinates()
    arrays = {
        "cube": cube,
        "plane": cube[0],
        "plane-fortran": np.asfortranarray(cube[0]),
        "line": cube[0, 0],
        "objects": np.array([[1], [2, 3]], dtype=object),
        "strings": np.array(["one", "two"]),
        "bytes": np.array([b"one", b"two"]),
        "dates": np.array(["2020-01-01"], dtype="M8[D]"),
        "spans": np.array([1], dtype="m8[ns]"),
        "records": np.zeros(2, dtype=[("u", "f8"), ("v", "f4")]),
        "scalar": np.array(1.0),
        "four-axes": np.zeros((2, 2, 2, 2), dtype="u1"),
        "batch-of-one": cube[np.newaxis],
        "no-cells": np.zeros((3, 0)),
    }
    for name, array in arrays.items():
        np.save(HERE / f"{name}.npy", array)
    np.savetxt(HERE / "table.csv", cube[0], delimiter=",", fmt="%g")
    cube.tofile(HERE / "tofile.bin")
    (HERE / "version-2.npy").write_bytes(saved(cube, version=(2, 0)))
    (HERE / "version-3.npy").write_bytes(saved(cube, version=(3, 0)))
    (HERE / "two-arrays.npy").write_bytes(saved(cube, cube))
    (HERE / "cube.npy.gz").write_bytes(gzip.compress(saved(cube), mtime=0))
    (HERE / "cube.pkl").write_bytes(pickle.dumps(cube))


if __name__ == "__main__":
    main()
