"""Entropies of regions, from the stabilizers that Stim's simulator holds."""

import numpy as np


def rank(rows):
    basis = {}
    for row in (int.from_bytes(np.packbits(row).tobytes(), "big") for row in rows):
        while row and row.bit_length() in basis:
            row ^= basis[row.bit_length()]
        if row:
            basis[row.bit_length()] = row
    return len(basis)


def stabilizer_entropy(simulator):
    _, _, xs, zs, _, _ = simulator.current_inverse_tableau().inverse().to_numpy()
    return lambda sites: rank(np.hstack([xs[:, sites], zs[:, sites]])) - len(sites)
