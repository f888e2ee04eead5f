"""`zhspell serve`"""

from argparse import ArgumentParser, Namespace

from zhspell.cli.model_options import add_model_options, load_corrector
from zhspell.errors import require, require_extra


def add_arguments(parser: ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: %(default)s, which is this machine only"
    )
    parser.add_argument(
        "--port", type=int, default=8000, help="0 chooses a free one (default: %(default)s)"
    )
    parser.add_argument(
        "--max-body",
        type=int,
        default=256 * 1024,
        metavar="BYTES",
        help="refuse a larger request with 413 (default: %(default)s)",
    )
    parser.add_argument(
        "--max-queue",
        type=int,
        default=200_000,
        metavar="CHARACTERS",
        help="refuse requests with 503 while this much text waits (default: %(default)s)",
    )


def run(args: Namespace) -> None:
    require(0 <= args.port <= 65535, f"--port is from 0 to 65535, not {args.port}")
    require(min(args.max_body, args.max_queue) > 0, "--max-body and --max-queue must be positive")
    require_extra("serve", "fastapi", "uvicorn")
    from zhspell.serving.app import create_app
    from zhspell.serving.server import listen, serve, url_of

    with listen(args.host, args.port) as listener:  # a taken port fails before the slow loading
        app = create_app(load_corrector(args), max_body=args.max_body, max_queue=args.max_queue)
        print(f"Serving on {url_of(listener)} (Ctrl+C stops it)", flush=True)
        serve(app, listener)
