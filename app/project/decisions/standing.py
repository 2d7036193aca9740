"""A finished result, with her decisions as they stand now."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import polars as pl

from loanscope.analysis.decisions.decided import DECIDED, PREDICTED, Decided
from loanscope.analysis.decisions.resolution import resolve, result_sets
from loanscope.etl.references.donors.languages import languages
from loanscope.project.decisions.attachment import Attachment
from loanscope.project.decisions.finder import Finder
from loanscope.project.decisions.history import History
from loanscope.project.decisions.listing import Listing
from loanscope.project.decisions.store import Store, stamp
from loanscope.project.decisions.table import Decision
from loanscope.project.folder import MANIFEST, has_decisions, read_manifest, read_rows

COLUMNS = (
    *("form_id", "is_loan", "donor", "set_name", "donor_language", "donor_family"),
    *("source_form_id", "keeps_source", "cognate_set", "takes_set"),
)
_PREDICTED = """
SELECT forms.id, concept_id, word_id, name, language, analysis_group, cognate_set, p.probability,
    is_loan, donor_language, donor_family, source_form_id
FROM forms JOIN varieties ON varieties.id = variety_id
JOIN form_predictions AS p ON p.form_id = forms.id
JOIN cognate_predictions AS c ON c.form_id = forms.id ORDER BY forms.rowid"""


def as_decided(attachment: Attachment) -> Decided:
    families = {name: language.family for name, language in languages().items()}
    return Decided(
        attachment.forms, attachment.anchors(), attachment.newcomers(), donor_families=families
    )


class Built:
    """What the folder's last build holds. Each part is read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def listing(self) -> Listing:
        return Listing(
            read_rows(self.folder, "SELECT id, name FROM varieties"),
            read_rows(self.folder, "SELECT id, name FROM concepts"),
            read_rows(self.folder, "SELECT id, variety_id, concept_id, form, value FROM forms"),
        )

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.listing, History.read(self.folder))

    @cached_property
    def predicted(self) -> pl.DataFrame:
        return self._frame(_PREDICTED, PREDICTED)

    @cached_property
    def donor_names(self) -> set[str]:
        listed = pl.concat([self.predicted["language"], self.predicted["donor_language"]])
        return {*listed.drop_nulls().unique(), *languages()}

    @cached_property
    def decisions(self) -> pl.DataFrame:
        """What she had said."""
        return self._frame(f"SELECT {', '.join(DECIDED)} FROM decisions", DECIDED)

    def _frame(self, query: str, schema: pl.Schema) -> pl.DataFrame:
        stored = schema | {"is_loan": pl.Int64}  # SQLite has no booleans
        return pl.DataFrame(read_rows(self.folder, query), stored, orient="row").cast(schema)


class Standing:
    def __init__(self, built: Built, decisions: list[Decision]) -> None:
        self.built = built
        self.attachment = Attachment(decisions, built.finder)

    @cached_property
    def decisions(self) -> pl.DataFrame:
        """The table `decisions`, as a build would write it now."""
        table = resolve(as_decided(self.attachment), self.built.predicted).select(COLUMNS)
        return table.cast({pl.Boolean: pl.Int32})

    @cached_property
    def insertions(self) -> list[str]:
        """That table as SQL, which SQLite takes five times as fast as parameters."""
        quoted = pl.col(pl.String).str.replace_all("'", "''", literal=True) + "'"
        literals = (
            self.decisions.with_columns(quoted.str.replace("^", "'"))
            .cast(pl.String)
            .fill_null("NULL")
        )
        rows = literals.select(pl.concat_str(pl.all(), separator=",")).to_series().to_list()
        parts = (rows[start : start + 1_000] for start in range(0, len(rows), 1_000))
        return [f"INSERT INTO temp.decisions VALUES ({'),('.join(part)})" for part in parts]

    @property
    def sets(self) -> pl.DataFrame:
        return result_sets(self.built.predicted, self.decisions)

    @property
    def donor_names(self) -> list[str]:
        """Those that she is likely to give."""
        return sorted(self.built.donor_names | set(self.decisions["donor_language"].drop_nulls()))

    @cached_property
    def changed(self) -> "Changed":
        """Since the last build."""
        both = self.attachment.forms.join(self.built.decisions, on="form_id", how="full")
        verdict, donor, name = (
            both[column].ne_missing(both[f"{column}_right"]) for column in DECIDED.names()[1:]
        )
        return Changed(int((verdict | donor | name).sum()), (verdict | donor).any(), name.any())


@dataclass(frozen=True)
class Changed:
    forms: int = 0
    loans: bool = False
    sets: bool = False

    @property
    def outdated_tables(self) -> tuple[str, ...]:
        """Those that only a build can bring up to date."""
        classification = (
            *("variety_distances", "site_distances", "variety_neighbours", "lexical_similarity"),
            *("classifications", "positions", "tree_nodes", "other_tree_nodes", "strays"),
            *("group_agreement", "cluster_words", "contact_shift", "group_changes"),
        )
        tables = classification * bool(self.forms) + ("sound_adaptations",) * self.loans
        return tables + ("sound_correspondences",) * self.sets

    @property
    def outdated(self) -> str:
        """The same in words."""
        loans = "the distances and trees without loans, the sound adaptations"
        sets = "the tables of cognate percentages and correspondences, the trees by cognates"
        return ", ".join([loans] * self.loans + [sets] * self.sets) + " and the CLDF dataset"


def standing(folder: Path) -> Standing | None:
    """None if her decisions are those that the last build followed, or it could follow none."""
    stored = read_manifest(folder)["tables"].get("decisions")
    if stored is None or not (stored or has_decisions(folder)):
        return None
    return _standing(folder, (folder / MANIFEST).stat().st_mtime_ns, stamp(folder))


@lru_cache(maxsize=2)
def _standing(folder: Path, built: int, decided: object) -> Standing | None:
    found = Standing(Built(folder), Store(folder).table.decisions())
    return found if found.changed.forms else None
