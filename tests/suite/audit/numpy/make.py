"""Writes the files beside it: inputs, and what NumPy and SciPy make of them."""

import os

import numpy as np
from scipy import linalg, special

os.chdir(os.path.dirname(os.path.abspath(__file__)))
random = np.random.default_rng(2018)


def save(names, *arrays):
    for name, array in zip(names.split(), arrays, strict=True):
        np.save(name, array)


u, _, vh = np.linalg.svd(random.standard_normal((4, 4)))
A = u * [1, 1e-1, 1e-3, 1e-5] @ vh
b = random.standard_normal(4)
T = random.standard_normal((5, 3)).astype(np.float32)
Z = random.standard_normal((2, 3, 3)) + 1j * random.standard_normal((2, 3, 3))
H = Z @ Z.conj().swapaxes(1, 2)
H = H + H.conj().swapaxes(1, 2)
logits = (30 * random.standard_normal((2, 3, 4))).astype(np.float32)
labels = random.integers(0, 4, (2, 3))
save("A b T Z H logits labels", A, b, T, Z, H, logits, labels)

save("A.solve A.inv A.det", np.linalg.solve(A, b), np.linalg.inv(A), np.linalg.det(A))
save("A.w A.V", *np.linalg.eig(A))
save("b.roots b.fft", np.roots(b), np.fft.fft(b))
save("T.P T.L T.U", *linalg.lu(T))
save("T.Q T.R", *np.linalg.qr(T))
save("T.svd.U T.s T.Vh", *np.linalg.svd(T))
save("T.pinv", np.linalg.pinv(T))
save("Z.matmul Z.det H.L", Z @ H, np.linalg.det(Z), np.linalg.cholesky(H))
save("H.w H.V", *np.linalg.eigh(H))

save("logits.softmax logits.var", special.softmax(logits, axis=-1), logits.var(axis=-1, ddof=1))
save("logits.erfc", special.erfc(logits))
margins = logits - np.take_along_axis(logits, labels[..., None], -1)
save("logits.loss", special.logsumexp(margins, axis=-1))
# The label's entry is p − 1, which would cancel where p is near 1.
is_label = np.eye(4, dtype=bool)[labels]
others = special.softmax(logits, axis=-1) * ~is_label
save("logits.gradient", others - is_label * others.sum(axis=-1, keepdims=True))
