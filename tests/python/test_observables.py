"""A trained network, rebuilt in NumPy from its report and scored on NumPy's own states and labels."""

import base64

import numpy as np


def balanced_states(count):
    """`count` entangled states and then as many separable ones."""
    rng = np.random.default_rng(1)
    factors = rng.normal(size=(5 * count, 4, 4)) + 1j * rng.normal(size=(5 * count, 4, 4))
    states = factors @ factors.conj().transpose(0, 2, 1)
    states /= np.trace(states, axis1=1, axis2=2)[:, None, None]
    transposed = states.reshape(-1, 2, 2, 2, 2).transpose(0, 1, 4, 3, 2).reshape(-1, 4, 4)
    entangled = np.linalg.eigvalsh(transposed)[:, 0] < 0
    return np.concatenate([states[entangled][:count], states[~entangled][:count]])


def matrix(row):
    corner = row["m01_re"] + 1j * row["m01_im"]
    return np.array([[row["m00"], corner], [np.conj(corner), row["m11"]]])


def logits(model, values):
    """The file's layout, as docs/observables.md gives it, for general (1;4,4)."""
    weights = np.frombuffer(base64.b64decode(model["weights"]), "<f4")
    shapes = [(15, 15), (15, 1), (6, 4), (96, 15), (96, 1), (48, 96), (48, 1), (1, 48), (1, 1)]
    parts = np.split(weights, np.cumsum([rows * columns for rows, columns in shapes])[:-1])
    whitening, centre, _, *layers = (part.reshape(shape) for part, shape in zip(parts, shapes, strict=True))
    hidden = whitening @ values + centre
    for weight, bias in (layers[0:2], layers[2:4]):
        hidden = (weight @ hidden + bias) ** 2 - 1
    return 8 * (layers[4] @ hidden + layers[5])[0]


def test_the_reported_accuracy_holds_on_independent_states(entlab):
    tables = entlab("study=observables&family=general&kernels=4&device=cpu")["tables"]
    factors = [matrix(row) for row in tables["kernels"]]
    observables = np.array([np.kron(a, b) for a, b in zip(factors[::2], factors[1::2], strict=True)])
    count = 20_000
    values = np.einsum("sij,oji->os", balanced_states(count), observables).real
    accuracy = np.mean((logits(tables["models"][0], values) > 0) == (np.arange(2 * count) < count))
    score = tables["score"][0]
    error = np.hypot(score["accuracy_err"], np.sqrt(accuracy * (1 - accuracy) / (2 * count)))
    assert accuracy > 0.95
    assert abs(accuracy - score["accuracy"]) < 4 * error
