"""The routes."""

import asyncio
import json
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from zhspell.errors import UserError
from zhspell.inference.corrector import Corrector
from zhspell.inference.scanning import Scan
from zhspell.serving.batching import Batcher, QueueFull
from zhspell.serving.schema import Health, Query, Record

PAGE = Path(__file__).with_name("page")
CLIENT_GONE = 499  # nginx's status for it; nobody is left to read it


def create_app(corrector: Corrector, *, max_body: int, max_queue: int) -> FastAPI:
    """`max_body` is in bytes of one request, and `max_queue` in characters of all that wait."""
    app = FastAPI(title="zhspell", version=version("zhspell"), redoc_url=None)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=max_body)
    app.exception_handler(RequestValidationError)(_explain_invalid)
    batcher: Batcher[Response] = Batcher(corrector.scan, max_queue)

    @app.post(
        "/correct",
        response_model=Record | list[Record],
        responses={
            413: {"description": f"The body is over {max_body:,} bytes"},
            503: {"description": "The queue is full: try again after Retry-After seconds"},
        },
    )
    async def correct(query: Query, request: Request) -> Response:
        """One record for `text`, or a list of them for `texts`."""
        try:
            answer = batcher.submit(query.all_texts, partial(_respond, corrector, query))
            return await _unless_client_leaves(answer, request)
        except QueueFull:
            raise HTTPException(503, "the queue is full", {"Retry-After": "1"}) from None
        except UserError as error:
            raise HTTPException(400, str(error)) from None

    @app.get("/health")
    async def health() -> Health:
        """Answers at once, however busy the model is."""
        return Health(
            corrects=corrector.card.corrects,
            threshold=corrector.threshold,
            waiting_characters=batcher.waiting_characters,
        )

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        policy = {"Content-Security-Policy": "default-src 'self'; img-src data:"}
        return FileResponse(PAGE / "index.html", headers=policy)

    app.mount("/page", StaticFiles(directory=PAGE))
    return app


class _ExactJSON(JSONResponse):
    def render(self, content: Any) -> bytes:
        # UTF-8 has no lone surrogates; Python's escape for one is also JSON's.
        return json.dumps(content, ensure_ascii=False).encode(errors="backslashreplace")


def _respond(corrector: Corrector, query: Query, scans: list[Scan]) -> Response:
    """Runs in the model's thread, so that a long answer does not hold up the event loop."""
    records = [
        corrector.decide(scan, threshold=query.threshold, alternatives=query.alternatives).as_dict()
        for scan in scans
    ]
    return _ExactJSON(records if query.text is None else records[0])


async def _unless_client_leaves(answer: asyncio.Future[Response], request: Request) -> Response:
    # After the body, the only message still to come is a disconnect.
    leaving: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
    await asyncio.wait([answer, leaving], return_when=asyncio.FIRST_COMPLETED)
    leaving.cancel()
    if answer.done():
        return answer.result()
    answer.cancel()
    return Response(status_code=CLIENT_GONE)


async def _explain_invalid(_: Request, error: RequestValidationError) -> Response:
    """FastAPI's own answer quotes the input, and fails on NaN, raw bytes or a lone surrogate."""
    problems = [{key: each[key] for key in ("type", "loc", "msg")} for each in error.errors()]
    return _ExactJSON({"detail": problems}, 422)
