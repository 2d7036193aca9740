"""What has become of each form between two versions of a wordlist."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

import numpy as np

from loanscope.project.decisions.keys import Key, are_alike
from loanscope.project.decisions.listing import Listing

_VARIETY, _CONCEPT = 0, 1  # places in a key
# A name was corrected if more than half of its forms are now under one other name. Two informants
# may well share that many, so a variety needs more, or else a like name.
_OF_VARIETY = 0.9


def corrections(old: Listing, new: Listing, same_subset: bool = True) -> dict[Key, Key | None]:
    """For each folded key that has gone: the one that took its place, where that is unambiguous."""
    added = new.by_key.keys() - old.by_key.keys()
    now = {key: key for key in old.by_key.keys() - new.by_key.keys()}
    # Either kind of name shows in the other's forms, so the concepts have a second turn.
    for part in (_CONCEPT, _VARIETY, _CONCEPT) if same_subset else (_CONCEPT,):
        present = {key[part] for key in new.by_key}
        lost = [key for key in now.values() if key[part] not in present]
        names = _new_names(lost, added, part)
        now = {was: _with(key, part, names.get(key[part], key[part])) for was, key in now.items()}

    found: dict[Key, Key | None] = {was: key if key in added else None for was, key in now.items()}
    free = _Added(added - set(found.values()), old, new)
    offers = {
        was: free.like(key, old.by_key[was][0].value) for was, key in now.items() if not found[was]
    }
    takers = Counter(key for keys in offers.values() for key in keys)
    for was, keys in offers.items():
        if len(keys) == 1 and takers[keys[0]] == 1:
            is_allowed = same_subset or keys[0].variety == was.variety
            found[was] = keys[0] if is_allowed else None
    return found


def _with(key: Key, part: int, text: str) -> Key:
    return key._replace(**{Key._fields[part]: text})


def _new_names(lost: list[Key], added: Collection[Key], part: int) -> dict[str, str]:
    """For the varieties or concepts of the `lost` keys: the name that has their forms now."""
    if not lost or not added:
        return {}
    from scipy import sparse

    columns: dict[Key, int] = {}

    def numbered(keys: Collection[Key]) -> tuple[list[str], list[int], list[int]]:
        names, rows = np.unique([key[part] for key in keys], return_inverse=True)
        places = [columns.setdefault(_with(key, part, ""), len(columns)) for key in keys]
        return names.tolist(), rows.tolist(), places

    (old_names, *old_cells), (new_names, *new_cells) = numbered(lost), numbered(added)
    had, has = (
        sparse.csr_array((np.ones(len(rows)), (rows, places)), (max(rows) + 1, len(columns)))
        for rows, places in (old_cells, new_cells)
    )
    shares = (had @ has.T).toarray() / had.sum(axis=1)[:, None]
    renamed = {}
    for name, row in zip(old_names, shares, strict=True):
        best = [new_names[k] for k in np.flatnonzero(row == row.max())]
        if len(best) > 1 or (part == _VARIETY and row.max() < _OF_VARIETY):
            best = [other for other in best if are_alike(name, other)]
        if len(best) == 1 and row.max() > 1 / 2:
            renamed[name] = best[0]
    return renamed


class _Added:
    """The new keys, by each two of their three parts."""

    def __init__(self, keys: Collection[Key], old: Listing, new: Listing) -> None:
        self._old, self._listing = old, new
        self._keys: dict[Key, list[Key]] = defaultdict(list)
        for key in sorted(keys):
            for part in range(len(key)):
                self._keys[_with(key, part, "")].append(key)

    def like(self, key: Key, value: str) -> list[Key]:
        return next(filter(None, self._candidates(key, value)), [])

    def _candidates(self, key: Key, value: str) -> Iterator[list[Key]]:
        """The likeliest kinds of correction come first."""
        in_cell = self._keys.get(key._replace(form=""), [])
        # An option may have changed how the same cell is read.
        reread = [other for other in in_cell if self._listing.by_key[other][0].value == value]
        yield reread if len(reread) == 1 else []
        respelled = [other for other in in_cell if are_alike(key.form, other.form)]
        of_others = self._keys.get(key._replace(variety=""), [])
        # If another of the same varieties has just got it, their columns may have been swapped.
        swapped = [other for other in of_others if self._old.varieties.ids(other.variety)]
        yield respelled and respelled + swapped
        # Where another word has taken its place, the same form elsewhere is a homonym.
        yield [] if in_cell else self._keys.get(key._replace(concept=""), [])
        yield [other for other in of_others if are_alike(key.variety, other.variety)]
