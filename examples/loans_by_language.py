"""Which languages borrowed most, and from whom? Usage: python loans_by_language.py DIR"""

import sys

import polars as pl

import loanscope

result = loanscope.open(sys.argv[1])
forms = result["form_verdicts"].join(result["varieties"], left_on="variety_id", right_on="id")
shares = (
    forms.with_columns(total=pl.len().over("language"))
    .filter(pl.col("is_loan") == 1)
    .group_by(
        "language",
        donor=pl.when(pl.col("direction") == "borrowed")
        .then("donor_family")
        .otherwise("direction"),
    )
    .agg(loans=pl.len(), share=(pl.len() / pl.col("total").first()).round(3))
    .sort("share", "language", "donor", descending=True)
)
shares.write_csv(sys.stdout.buffer, separator="\t")  # as UTF-8, on Windows too
