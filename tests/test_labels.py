"""What counts as an expert's verdict, and what as no verdict."""

import polars as pl
import pycldf

import loanscope
from tests.helpers import SMALL, example_rows, read, write_rows


def verdicts(tmp_path, header, cells):
    rows = [("Uzbek", "Turkic", f"c{k}", "ta", cell) for k, cell in enumerate(cells)]
    path = write_rows(tmp_path / "list.csv", [(*SMALL[0], header), *rows])
    return read(path)["forms"]["loan"].to_list()


def test_an_origin_need_not_be_foreign(tmp_path):
    cells = ["Persian", "native", "Inherited", "turkic", "?", ""]
    assert verdicts(tmp_path, "origin", cells) == [True, False, False, False, None, None]


def test_an_unreadable_verdict_is_no_verdict(tmp_path):
    assert verdicts(tmp_path, "loan", ["yes", "maybe", "?", ""]) == [True, None, None, False]


def test_pairs_of_unjudged_forms_have_no_label(example, built, tmp_path):
    judged = pl.when(pl.col("concept") < "m")
    rows = example_rows().with_columns(judged.then(c) for c in ("loan", "donor", "xenolog set"))
    pairs = built(write_rows(tmp_path / "half.csv", [rows.columns, *rows.rows()]))["loan_pairs"]
    expected = example["loan_pairs"].select(judged.then("expert_loan"))
    assert pairs.select("expert_loan").equals(expected)


def test_lingpys_negative_sets(built, tmp_path):
    sets = {"kɪtap": "-1", "kitɔb": "1", "form": "cogid"}
    rows = [(*row, sets.get(row[3], "0")) for row in SMALL]
    pairs = built(write_rows(tmp_path / "list.csv", rows))["loan_pairs"].drop_nulls("expert_loan")
    assert pairs["expert_loan"].to_list() == [1, 1]


def test_two_loans_of_one_source_are_a_pair(tmp_path):
    dataset = pycldf.Wordlist.in_dir(tmp_path / "in")
    dataset.add_component("LanguageTable", "Family")
    dataset.add_component("BorrowingTable")
    forms = {"A": "kitab", "B": "kitɔb", "C": "kitap", "D": "buk"}
    dataset.write(
        LanguageTable=[{"ID": name, "Family": name} for name in forms],
        FormTable=[
            {"ID": k, "Language_ID": k, "Parameter_ID": "book", "Form": v} for k, v in forms.items()
        ],
        BorrowingTable=[{"ID": k, "Target_Form_ID": k, "Source_Form_ID": "A"} for k in "BC"],
    )
    pairs = loanscope.build(tmp_path / "in", tmp_path / "out")["loan_pairs"]
    linked = pairs.filter(expert_loan=1).select("family_a", "family_b")
    assert sorted(linked.rows()) == [("A", "B"), ("A", "C"), ("B", "C")]
    assert pairs["expert_loan"].count() == 6
