"""Rewrites the arrays beside this script. In each, cell (x, y, z) of 5x3x2 holds 15z + 5y + x + 1."""

from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
CELLS = np.arange(1, 31, dtype="<i4").reshape(2, 3, 5)

np.save(HERE / "c-order.npy", CELLS)
np.save(HERE / "fortran-order.npy", np.asfortranarray(CELLS))
np.save(HERE / "big-endian.npy", CELLS.astype(">i4"))
