"""The addresses to which her browser sends decisions."""

import asyncio
import json
from typing import TYPE_CHECKING, Any

from datasette import Response

from loanscope.cldf.errors import InputError
from loanscope.site.review.updates import Updates

if TYPE_CHECKING:
    from loanscope.site.review.desk import Desk

PREFIX = "/-/review/"
_LARGEST = 100_000_000  # bytes
_NOT_HERS = (
    "This browser may not decide. Open the address that loanscope serve printed: it changes "
    "each time."
)


def refusal() -> Any:
    return Response.json({"error": _NOT_HERS}, status=403)


async def answer(request: Any, desk: "Desk", updates: Updates) -> Any:
    action = request.path.removeprefix(PREFIX)
    try:
        if int(request.headers.get("content-length", _LARGEST + 1)) > _LARGEST:
            raise InputError(f"A file may have at most {_LARGEST // 10**6} MB.")
        body = await request.post_body()
        if action == "sheet":
            updates.start((request.args.get("name", ""), body))
        elif action == "update":
            updates.start()
        elif action != "status":
            return Response.json(await asyncio.to_thread(_act, desk, action, json.loads(body)))
        return Response.json(updates.status())
    except InputError as error:
        return Response.json({"error": str(error)}, status=409)
    except OSError as error:
        return Response.json({"error": f"It could not be saved: {error}"}, status=507)
    except (ValueError, KeyError, TypeError, AttributeError):
        return Response.json({"error": "That is no decision."}, status=400)


def _act(desk: "Desk", action: str, sent: dict[str, Any]) -> dict[str, Any]:
    from loanscope.project.decisions.keys import Key

    if action == "undo":
        return {"form": next(iter(desk.undo(int(sent["number"]))), None)}
    build, forms = sent["build"], sent.get("forms", [])
    note = sent.get("note", "")
    match action:
        case "borrowed" | "not-borrowed":
            desk.decide(build, forms, action == "borrowed", sent.get("donor", ""), note)
        case "note":
            desk.replace_note(build, forms, note)
        case "withdraw":
            desk.write(
                build, forms, {"borrowed": "", "donor": "", "cognate_set": ""}, "withdrawn", note
            )
        case "move":
            desk.move(build, forms, sent["target"], note)
        case "put-back" | "leave-deleted":
            desk.settle_deletion(put_back=action == "put-back")
        case "reattach":
            desk.reattach(build, Key(*sent["key"]), sent["target"])
        case "delete":
            desk.reattach(build, Key(*sent["key"]), None)
        case _:
            raise KeyError(action)
    return {}
