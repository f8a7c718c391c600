"""The test against all separable states, solved again by SciPy; and the witness study's sheet, filled in by NumPy."""

import csv
import itertools

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import xlogy

KETS = {"H": [1, 0], "V": [0, 1], "D": [1, 1], "A": [1, -1], "R": [1, -1j], "L": [1, 1j]}
PAULIS = {"X": [[0, 1], [1, 0]], "Y": [[0, -1j], [1j, 0]], "Z": [[1, 0], [0, -1]]}
BELL = np.outer([1, 0, 0, 1], [1, 0, 0, 1]) / 2


def bases(*pairs):
    return [a + b for first, second in pairs for a in first for b in second]


PLANS = {
    "two bases": bases(("HV", "HV"), ("DA", "DA")),
    "three bases": bases(("HV", "HV"), ("DA", "DA"), ("RL", "RL")),
    "nine bases": bases(*itertools.product(["HV", "DA", "RL"], repeat=2)),
    "sixteen": bases(("HVDR", "HVDR")),
    "eleven": bases(("HVD", "HVD"), ("R", "RL")),
}


def unit(vector):
    return np.array(vector) / np.linalg.norm(vector)


def least_chi2(names, counts, exposures, drift, detectors, separable):
    """The χ² of docs/proving.md. A separable state is a sum of product states, with no partial transpose anywhere."""
    kets = np.array([np.kron(unit(KETS[a]), unit(KETS[b])) for a, b in names])
    passes = [np.array([[name[qubit] == letter for letter in KETS] for name in names]) for qubit in (0, 1)]
    # Orthonormal gains that sum to zero on each qubit.
    seen = [own[:, own.any(axis=0)] for own in passes]
    gains = np.hstack([own @ np.linalg.svd(np.ones((1, own.shape[1])))[2][1:].T for own in seen])
    gains = gains * counts[:, None] * detectors / 2
    weights, scale, terms = 1 / (1 + drift**2 * counts), exposures * counts.mean() / exposures.mean(), 8

    def chi2(numbers):
        free, parts = numbers[8 * terms :], numbers[: 8 * terms].view(complex).reshape(terms, 4)
        a, b = parts[:, :2], parts[:, 2:]
        vectors = np.einsum("ki,kj->kij", a, b).reshape(terms, 4) if separable else parts
        amplitudes = kets.conj() @ vectors.T
        expected = np.maximum(scale * (abs(amplitudes) ** 2).sum(axis=1) + gains @ free, 1e-9)
        slopes = 2 * weights * (1 - counts / expected)
        by_part = 2 * (amplitudes.T * slopes * scale) @ kets
        if separable:
            square = by_part.reshape(terms, 2, 2)
            by_a, by_b = np.einsum("kij,kj->ki", square, b.conj()), np.einsum("kij,ki->kj", square, a.conj())
            by_part = np.hstack([by_a, by_b])
        value = 2 * weights @ (expected - counts + xlogy(counts, counts / expected)) + free @ free
        return value, np.concatenate([by_part.ravel().view(float), gains.T @ slopes + 2 * free])

    start = np.concatenate([np.random.default_rng(1).normal(size=8 * terms) / 3, np.zeros(gains.shape[1])])
    options = {"maxiter": 5000, "ftol": 1e-13, "gtol": 1e-7}
    return minimize(chi2, start, jac=True, method="L-BFGS-B", options=options).fun


@pytest.mark.parametrize("plan", PLANS)
@pytest.mark.parametrize("brightness", [60, 3000])
def test_the_statistic_is_the_one_that_scipy_finds(entlab, tmp_path, plan, brightness):
    rng, names = np.random.default_rng(brightness), PLANS[plan]
    factor = rng.normal(size=(4, 4)) + 1j * rng.normal(size=(4, 4))
    state = 0.85 * BELL + 0.15 * factor @ factor.conj().T / np.linalg.norm(factor) ** 2
    kets = [np.kron(unit(KETS[a]), unit(KETS[b])) for a, b in names]
    counts = rng.poisson([brightness * (ket.conj() @ state @ ket).real for ket in kets]).astype(float)
    path = tmp_path / "counts.csv"
    path.write_text("".join(f"{name},{count:.0f}\n" for name, count in zip(names, counts, strict=True)))
    found = entlab("study=state", "--data", path)["tables"]["state"][0]

    exposures = counts.reshape(-1, 4).sum(axis=1).repeat(4) if "bases" in plan else np.ones(len(names))
    for column, allowed in [("chi2", (found["drift"], found["detectors"])), ("chi2_shot_noise", (0, 0))]:
        of_any, of_separable = (least_chi2(names, counts, exposures, *allowed, own) for own in (False, True))
        assert found[column] > 1
        assert found[column] == pytest.approx(of_separable - of_any, rel=1e-3, abs=0.05)
    assert found["p_value"] == pytest.approx(np.exp(-found["chi2"] / 2))


def plate(degrees, lag):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[cos, -sin], [sin, cos]])
    return turn @ np.diag([1, lag]) @ turn.T


def passed(quarter, half):
    """The ket that comes out horizontal."""
    return (plate(float(half), -1) @ plate(float(quarter), 1j))[0].conj()


def test_a_sheet_filled_in_by_jones_calculus_proves_entanglement(entlab, tmp_path):
    rng = np.random.default_rng(1)
    turn = np.kron(*(np.linalg.qr(rng.normal(size=(2, 2)) + 1j * rng.normal(size=(2, 2)))[0] for _ in "AB"))
    state = turn @ (0.9 * BELL + 0.1 * np.eye(4) / 4) @ turn.conj().T
    np.save(tmp_path / "source.npy", state)
    tables = entlab("study=witness&bases=2", "--data", tmp_path / "source.npy")["tables"]
    for row in tables["bases"]:
        ket = passed(row["qwp"], row["hwp"])
        bloch = [(ket.conj() @ PAULIS[axis] @ ket).real for axis in "XYZ"]
        assert bloch == pytest.approx([row[axis] for axis in "xyz"], abs=0.01)

    entlab("study=witness&bases=2", "--data", tmp_path / "source.npy", "--out", tmp_path / "plan")
    header, *rows = csv.reader((tmp_path / "plan/sheet.csv").read_text().splitlines())
    kets = [np.kron(passed(*row[:2]), passed(*row[2:4])) for row in rows]
    means = [tables["witness"][0]["pairs"] / 2 * (ket.conj() @ state @ ket).real for ket in kets]
    proofs = 0
    for _ in range(30):
        filled = [[*row[:4], str(count)] for row, count in zip(rows, rng.poisson(means), strict=True)]
        (tmp_path / "filled.csv").write_text("\n".join(map(",".join, [header, *filled])))
        proofs += (
            entlab("study=state", "--data", tmp_path / "filled.csv")["tables"]["state"][0]["verdict"]
            == "entangled"
        )
    assert proofs >= 23
