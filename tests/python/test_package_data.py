"""Data in memory gives the result of the same data in files."""

from collections import Counter
from pathlib import Path

import entlab as lab
import numpy as np
import pandas as pd
import pytest

SCALING = Path(__file__).parents[1] / "stored/scaling.csv"


def scan():
    L, p = (axis.ravel() for axis in np.meshgrid([8, 16, 32], np.linspace(0.2, 0.4, 11)))
    y = np.tanh((0.3 - p) * L**0.75) + np.random.default_rng(1).normal(0, 0.002, L.size)
    return pd.DataFrame({"L": L, "p": p, "y": y, "error": 0.002})


@pytest.mark.parametrize(
    "form",
    [
        lambda frame: frame,
        lambda frame: frame.set_index(["L", "p"]),
        lambda frame: frame.set_axis(frame.index * 7),
        lambda frame: frame.to_numpy(),
        lambda frame: pd.DataFrame(frame.to_numpy()),
        lambda frame: frame.to_numpy().tolist(),
        lambda frame: frame.to_records(index=False),
        lambda frame: frame.to_dict("records"),
        lambda frame: frame.to_dict("series"),
        lambda frame: (
            {name: column.to_numpy() for name, column in frame.items()} | {"I2": np.full(33, np.nan)}
        ),
        lambda frame: [rows for _, rows in frame.groupby("L")],
        lambda frame: {f"L{size}.csv": rows.drop(columns="L") for size, rows in frame.groupby("L")},
        lambda frame: frame.to_csv(index=False).encode(),
    ],
)
def test_a_table_in_any_form_gives_the_fit_of_its_file(form, tmp_path):
    scan().to_csv(tmp_path / "scan.csv", index=False)
    expected = lab.run("collapse", data=tmp_path).tables["fit"]
    assert abs(expected["p_c"][0] - 0.3) < 0.002
    fit = lab.run("collapse", data=form(scan())).tables["fit"]
    assert (fit["p_c"], fit["nu"]) == (expected["p_c"], expected["nu"])


def test_columns_and_rows_are_chosen_by_dictionaries():
    frame = pd.concat([scan().assign(run=1), scan().assign(run=2, y=0.5)]).rename(
        columns={"L": "qubits here"}
    )
    report = lab.run("collapse", frame, columns={"L": "qubits here", "y": "y"}, where={"run": [1]})
    assert report.tables["fit"]["p_c"] == lab.run("collapse", scan()).tables["fit"]["p_c"]


@pytest.mark.parametrize(
    ("form", "keywords"),
    [
        (lambda records, labels: np.column_stack([records, labels]), {"label": "last", "label_axis": "Z"}),
        (lambda records, labels: (records, pd.Series(labels)), {"label_axis": "Z"}),
        (
            lambda records, labels: Counter(map(tuple, np.column_stack([records, labels]))),
            {"label": "last", "label_axis": "Z"},
        ),
        (lambda records, labels: {"records": records.astype(bool), "labels": labels}, {"label_axis": "Z"}),
        (lambda records, labels: {"run_Z.npy": np.asfortranarray(records), "run_Z_labels.npy": labels}, {}),
    ],
)
def test_arrays_of_shots_give_their_key(form, keywords):
    records = np.random.default_rng(1).integers(0, 2, (500, 6), np.uint8)
    report = lab.run("decode", form(records, records[:, 1] ^ records[:, 4]), decoder="parity", **keywords)
    assert report.tables["score"]["key"].tolist() == ["bit1 ⊕ bit4"]


def test_a_matrix_has_the_negativity_of_its_partial_transpose():
    bell = np.array([1, 0, 0, 1j]) / np.sqrt(2)
    rho = 0.7 * np.outer(bell, bell.conj()) + 0.3 * np.eye(4) / 4
    negativity = -np.linalg.eigvalsh(rho.reshape(2, 2, 2, 2).swapaxes(1, 3).reshape(4, 4))[0]
    for data in (rho, rho.tolist()):
        assert lab.run("state", data).tables["state"]["negativity"] == pytest.approx([negativity])


def test_a_dictionary_of_counts_is_read():
    counts = {"HH": 500, "HV": 4, "VH": 6, "VV": 489, "DD": 496, "DA": 5, "AD": 7, "AA": np.int64(503)}
    assert lab.run("state", counts).tables["state"]["verdict"] == ["entangled"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (object(), "no array of numbers"),
        ([[1, 2], [3]], "no array"),
        (np.ma.masked_less(np.eye(4), 0.5), "mask"),
        ({"L": [1, 2], "p": {1, 2}}, "cannot hold a set"),
        ({"scaling.csv": SCALING}, "Give paths in a list"),
    ],
)
def test_what_cannot_be_read_whole_is_refused(data, message):
    with pytest.raises(lab.RefusedError, match=message):
        lab.run("collapse", data)
