"""The stage that describes the contact that the loans show."""

from loanscope.analysis.contact.adaptations import adaptation_table
from loanscope.analysis.contact.groups import group_changes
from loanscope.analysis.corpus import Corpus
from loanscope.analysis.decisions.stages import Verdicts
from loanscope.analysis.stage import Output, Tables, stage


@stage("Describing the contact", tables=["sound_adaptations", "group_changes"])
def describe_contact(corpus: Corpus, verdicts: Verdicts, trees: Tables) -> Output[None]:
    yield {"sound_adaptations": adaptation_table(corpus, verdicts.forms)}
    if trees:
        yield {"group_changes": group_changes(trees["positions"], trees["tree_nodes"])}
