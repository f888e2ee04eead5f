import threading
from contextlib import ExitStack

import pytest
import uvicorn

from zhspell import Corrector
from zhspell.serving.app import create_app
from zhspell.serving.server import listen, url_of


@pytest.fixture(scope="session")
def corrector(train):
    return Corrector.load(train())


@pytest.fixture
def start_server():
    """Serves a corrector from a thread of this process, and gives the URL."""
    with ExitStack() as stack:

        def start(corrector, max_body=10_000, max_queue=10_000):
            app = create_app(corrector, max_body=max_body, max_queue=max_queue)
            server = uvicorn.Server(uvicorn.Config(app, log_config=None))
            listener = stack.enter_context(listen("127.0.0.1", 0))
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            thread.start()
            stack.callback(thread.join, 30)
            stack.callback(setattr, server, "should_exit", True)
            return url_of(listener)

        yield start
