"""Writes the .npy fixtures into the current directory."""

import numpy as np

signs = np.array([[1, -1, -1, 1, 1], [-1, -1, 1, -1, 1], [1, 1, 1, -1, -1]])
for kind in ("i1", "i2", "i4", "i8", "f2", "f4", "f8"):
    np.save(f"good-{kind}", signs.astype("<" + kind))
for kind in ("b1", "u1", "u2", "u4", "u8"):
    np.save(f"good-{kind}", (signs > 0).astype("<" + kind))
for kind in ("i2", "f8"):
    np.save(f"good-big-endian-{kind}", signs.astype(">" + kind))
np.save("good-fortran", np.asfortranarray(signs.astype("i1")))
with open("good-version-2.npy", "wb") as file:
    np.lib.format.write_array(file, signs.astype("i1"), version=(2, 0))
np.save("vector", signs[0].astype("i1"))
np.save("cube", np.ones((2, 2, 2), "i1"))
np.save("scalar", np.int8(1))
np.save("empty", np.ones((0, 5), "i1"))
np.save("complex", np.ones((1, 2), "c8"))
np.save("records", np.ones(2, [("a", "i1")]))
np.save("half", np.asfortranarray([[1, 1, 0.5], [1, 1, 1]]))
np.save("mixed", np.array([[1, 0], [-1, 1]], "i1"))
np.save("wrapped", signs.astype("u1"))
np.savez("archive", signs.astype("i1"))
