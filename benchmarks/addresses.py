"""The address of every page, table, view and canned query of a result."""

import json
import re
from urllib.parse import urlencode

from loanscope.result import Result
from loanscope.site.pages.maps import MAPS
from loanscope.site.routes import MENU


def addresses(result: Result) -> list[str]:
    def commonest(column: str) -> str:
        return str(result.sql(f"SELECT mode({column} ORDER BY id) FROM forms").item())

    concept, variety = commonest("concept_id"), commonest("variety_id")
    named = result["varieties"].filter(id=variety)
    answers = {
        "variety": named["name"][0],
        "language": named["language"][0],
        "concept": result["concepts"].filter(id=concept)["name"][0],
        "measure": "sca",
        "distance": "0.3",
        "sound": "a",
    }
    pages = [
        *MENU,
        f"/concept/{concept}",
        f"/variety/{variety}",
        f"/form/{result.sql('SELECT MIN(id) FROM forms').item()}",
        f"/loans?{urlencode({'language': answers['language']})}",
        "/side-by-side",
        f"/varieties/{variety}/{result['varieties']['id'][-1]}",
        f"/varieties/{variety}/{result['varieties']['id'][0]}",
        "/search?q=a",
        "/compare?a=kol&b=qul",
    ]
    pages += [
        f"/pair/{a}/{b}" for a, b in result.sql("SELECT word_a, word_b FROM pairs LIMIT 1").rows()
    ]
    pages += [
        "/methods?method=sca&threshold=0.6",
        "/classification?measure=sca&level=site",
        "/classification?tree=nj",
        "/classification?tree=ward",
        "/review.xlsx",
        "/review/sheet",
        "/review/attention",
        "/review?from=50",
    ]
    pages += [f"/maps?map={name}" for group in MAPS.values() for name in group if name != "map"]
    pages += ["/loanscope", *(f"/loanscope/{name}" for name in result.tables)]
    queries = json.loads((result.folder / "metadata.json").read_text())["databases"]["loanscope"][
        "queries"
    ]
    for name, query in queries.items():
        given = {key: answers[key] for key in re.findall(r":(\w+)", query["sql"])}
        pages.append(f"/loanscope/{name}?{urlencode(given)}")
    return pages
