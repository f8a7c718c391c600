"""The Python package gives what the command line gives, in Python's own forms."""

import inspect
import json
import pickle
import re
from pathlib import Path
from xml.etree import ElementTree

import entlab as lab
import numpy as np
import pandas as pd
import pytest

TESTS = Path(__file__).parents[1]
SMALL = "study=entropy&L=8&T=3&p=0.1,0.3&circuits=40"


def assert_same_tables(report, printed):
    assert list(report.tables) == list(printed["tables"])
    for name, rows in printed["tables"].items():
        table = report.tables[name]
        assert list(table) == list(dict.fromkeys(column for row in rows for column in row))
        for column, array in table.items():
            cells = [None if pd.isna(cell) is True else cell for cell in array.tolist()]
            assert cells == [row.get(column) for row in rows], (name, column)
        assert pd.DataFrame(table).shape == (len(rows), len(table))


@pytest.mark.parametrize(
    ("settings", "file"),
    [
        ("study=circuit&L=8&T=6&p=0.3&circuits=5&decoder=parity", None),
        ("study=entropy&L=8,16&T=6&circuits=300&decoder=parity", None),
        ("study=entropy&gates=haar&L=6&T=3&circuits=20&decoder=none", None),
        ("study=entropy&L=4&T=1&p=0.5&circuits=2&decoder=mlp&shots=100&device=cpu", None),
        ("study=entanglement&L=8,16&circuits=30", None),
        ("study=critical&L=8,12,16&circuits=300&decoder=none", None),
        ("study=decode&decoder=parity", "cases/shots/run_Z.npz"),
        ("study=collapse", "stored/scaling.csv"),
        ("study=state", "cases/states/two_bases.csv"),
    ],
)
def test_a_run_gives_the_report_of_the_command_line(entlab, settings, file):
    data = file and TESTS / file
    printed = entlab(settings, *(["--data", data] if data else []))
    report = lab.run(settings, data=data)
    assert_same_tables(report, printed)
    assert [report.link, report.settings, report.notes] == [
        printed[key] for key in ("link", "settings", "notes")
    ]


@pytest.mark.parametrize("path", sorted(TESTS.glob("stored/reports/*.json")), ids=lambda path: path.stem)
def test_stored_reports_open_and_draw(path):
    report = lab.load(path)
    assert_same_tables(report, json.loads(path.read_text()))
    for figure in report.figures.values():
        assert ElementTree.fromstring(figure._repr_svg_()).tag.endswith("svg")
    assert report._repr_html_().count("<img") == len(report.figures)


def test_columns_have_numeric_types_and_mark_what_is_missing():
    table = lab.run("circuit", L=8, T=2, p=[0, 1]).tables["circuit"]
    assert [table[name].dtype for name in ("L", "p", "axis")] == [np.int64, np.float64, object]
    np.testing.assert_array_equal(table["purification_time"], [np.nan, 1])
    assert table["axis"][0] is None
    assert table["p"].flags.writeable


def test_every_way_to_give_settings_names_the_same_experiment():
    report = lab.run(SMALL)
    for same in [
        lab.run("entropy", L=np.int64(8), T=3.0, p=np.array([0.1, 0.3], np.float32), circuits=40),
        lab.run(study="entropy", L=range(8, 9), T=3, p=pd.Series([0.1, 0.3]), circuits="40"),
        lab.run(report.settings),
        lab.run(report.url("https://example.org/lab/#old")),
        lab.run(lab.run(SMALL, seed=2).link, seed=1, threads=1),
    ]:
        assert same.link == report.link
    assert report.url() == f"http://127.0.0.1:8220/#{report.link}"
    assert lab.run(SMALL, decoder=None).settings["decoder"] == "none"


def test_no_setting_is_hidden_by_an_option(capsys):
    lab.describe()
    names = set(
        " ".join(re.findall(r"Settings:((?:\s+\w+,)*\s+\w+)", capsys.readouterr().out))
        .replace(",", "")
        .split()
    )
    assert {"circuits", "where"} <= names
    assert not names & set(inspect.signature(lab.run).parameters)


@pytest.mark.parametrize(
    ("keywords", "message", "setting"),
    [
        ({"L": 7}, "L must be an even number on a ring", "L"),
        ({"colour": "red"}, "no setting “colour”", "colour"),
        ({"p": "0.1&seed=2"}, "p must be a number", "p"),
        ({"p": []}, "p must be a number", "p"),
        ({"threads": 0}, "threads must be at least 1", None),
        ({"memory": "lots"}, "memory must be a size", None),
        ({"memory": 0.001}, "the limit is 0.001 GB", None),
        ({"data": np.eye(4)}, "reads no data", None),
        ({"data": "absent.csv"}, "Cannot read absent.csv", None),
    ],
)
def test_a_refusal_is_an_exception_that_names_its_cause(keywords, message, setting):
    with pytest.raises(lab.RefusedError, match=message) as caught:
        lab.run(SMALL, **keywords)
    assert isinstance(caught.value, ValueError)
    assert pickle.loads(pickle.dumps(caught.value)).setting == setting


def test_a_link_that_was_cut_is_refused_even_with_keywords():
    with pytest.raises(lab.RefusedError, match="cut short"):
        lab.run(lab.run(SMALL).link[:-2], seed=2)


def test_saving_writes_what_out_writes_and_spares_the_users_files(entlab, tmp_path):
    settings = "study=circuit&L=8&T=3&p=0.3&shots=20"
    entlab(settings, "--out", tmp_path / "theirs")
    report = lab.run(settings)
    report.save(tmp_path / "ours")
    ours, theirs = (
        {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()} for name in ("ours", "theirs")
    )
    assert ours == theirs
    assert "circuit0_X.stim" in ours
    for copy in (lab.load(tmp_path / "ours"), pickle.loads(pickle.dumps(report))):
        assert_same_tables(copy, json.loads(ours["report.json"]))
    (tmp_path / "ours/circuit.csv").write_text("mine")
    with pytest.raises(lab.RefusedError, match="would be replaced"):
        report.save(tmp_path / "ours")
    assert (tmp_path / "ours/circuit.csv").read_text() == "mine"


def test_the_users_text_stays_text_in_a_notebook(tmp_path):
    saved = json.loads((TESTS / "stored/reports/entropy-1.json").read_text())
    saved["notes"], saved["tables"]["<i>"] = ["<script>"], []
    (tmp_path / "report.json").write_text(json.dumps(saved))
    html = lab.load(tmp_path)._repr_html_()
    assert "&lt;script&gt;" in html
    assert "<script>" not in html
    assert "<i>" not in html
