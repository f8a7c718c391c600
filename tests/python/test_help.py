"""`--help` is short, and every setting's meaning is one step from it."""

import re


def test_help_names_every_setting_and_each_study_explains_its_own(command):
    overview = command("run", "--help")
    assert overview.returncode == 0
    assert len(overview.stdout.splitlines()) < 70
    assert "entlab run study=entropy --help" in overview.stdout
    assert command("help", "run").stdout == overview.stdout
    listed = re.findall(
        r"^  (\w+) +.*?Settings: (.*?)(?=\n  \w|\n\n)", overview.stdout, re.MULTILINE | re.DOTALL
    )
    refusal = command("run", "study=").stderr
    assert [study for study, _ in listed] == re.search("one of (.*);", refusal)[1].split(", ")
    for study, names in listed:
        page = command("run", f"study={study}", "--help").stdout
        assert page == command("run", "-h", study).stdout
        explained = re.findall(r"^  (\w+) +.*?\[default:", page, re.MULTILINE | re.DOTALL)
        assert explained == re.split(r",\s+", names)


def test_a_setting_has_its_meaning_range_and_default(command):
    page = " ".join(command("run", "study=entropy&L=8", "--help").stdout.split())
    assert "a number from 0 to 0.5 [default: 0] The chance that each recorded bit is flipped." in page


def test_an_unknown_study_or_none_is_refused(command):
    assert "study must be one of" in command("run", "entropie", "--help").stderr
    assert command("run").returncode == 2
