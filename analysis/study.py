"""The stages of a build, in order. Each is in its subject's `stages.py`.

Any stage may need `corpus`, `labels` or `plan`.
"""

from loanscope.analysis.classification.stages import classify_varieties
from loanscope.analysis.cognates.stages import align_cognates, find_cognates
from loanscope.analysis.contact.stages import describe_contact
from loanscope.analysis.decisions.stages import find_correspondences, follow_decisions
from loanscope.analysis.evaluation.stages import compare_methods, describe_distances, store_pairs
from loanscope.analysis.geography.stages import lay_out_maps
from loanscope.analysis.loans.stages import detect_loans
from loanscope.analysis.measures.stages import measure_distances
from loanscope.analysis.relatives.stages import list_candidates, notice_relatives

STAGES = (
    measure_distances,
    describe_distances,
    find_cognates,
    align_cognates,
    notice_relatives,
    list_candidates,
    detect_loans,
    follow_decisions,
    find_correspondences,
    store_pairs,
    compare_methods,
    lay_out_maps,
    classify_varieties,
    describe_contact,
)
