"""The few tables that most people want, for the head of the page Tables."""

MAIN_TABLES = {
    "Words": {
        "form_verdicts": "Every form, with its verdict and its cognate set",
        "varieties": "The varieties",
        "concepts": "The concepts",
        "problems": "What was corrected, skipped or assumed in reading the wordlist",
    },
    "Loans": {
        "loans": "The borrowed words, with their donors and sources",
        "variety_donors": "Who borrowed how much from whom",
        "field_loans": "Loans by semantic field",
        "sound_adaptations": "What became of the donors' sounds",
        "decisions": "The linguist's decisions",
    },
    "How the varieties are related": {
        "lexical_similarity": "The percentage of cognates between each two varieties",
        "sound_correspondences": "Their regular sound correspondences",
        "variety_neighbours": "Their distances, by each measure",
    },
}
# These have rows for each measure and set of concepts, so their links choose the usual ones.
FIRST_FILTERS = {
    "lexical_similarity": "?measure=cognates&concept_set=all",
    "variety_neighbours": "?measure=vc&concept_set=all",
}
