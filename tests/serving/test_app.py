import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest
from support import OPENINGS, SENTENCES, misspell

JSON = {"Content-Type": "application/json"}
RIGHT = SENTENCES[0]
WRONG = misspell(RIGHT)


@pytest.fixture
def client(start_server, corrector):
    with httpx.Client(base_url=start_server(corrector), trust_env=False, verify=False) as client:
        yield client


def connect(url):
    return closing(HTTPConnection(str(url).removeprefix("http://"), timeout=30))


def test_a_text_gets_a_record_and_texts_get_a_list(client, corrector):
    record = client.post("/correct", json={"text": WRONG}).json()
    assert record == corrector.correct(WRONG).as_dict()
    assert record["text"] == RIGHT
    records = client.post("/correct", json={"texts": [WRONG, "", " a\r\n"]}).json()
    assert [record["text"] for record in records] == [RIGHT, "", " a\r\n"]
    assert client.post("/correct", json={"texts": []}).json() == []
    assert client.post("/correct", json={"text": ""}).json()["text"] == ""


def test_concurrent_requests_keep_their_own_texts_and_options(client, corrector):
    queries = [
        {"text": misspell(opening + sentence), "threshold": threshold, "alternatives": index % 3}
        for index, (opening, sentence) in enumerate(zip(OPENINGS, SENTENCES, strict=False))
        for threshold in (0, None, 1)
    ]
    with ThreadPoolExecutor(len(queries)) as pool:
        records = list(pool.map(lambda query: client.post("/correct", json=query).json(), queries))
    for query, record in zip(queries, records, strict=True):
        expected = corrector.correct(**query)
        assert record["text"] == expected.text
        offered = [len(edit.get("alternatives", [])) for edit in record["edits"]]
        assert offered == [len(edit.alternatives) for edit in expected.edits]


def test_a_lone_surrogate_comes_back_as_it_went(client):
    body = json.dumps({"text": f"\\\ud83d\n{WRONG}"})
    assert client.post("/correct", content=body, headers=JSON).json()["text"] == (
        f"\\\ud83d\n{RIGHT}"
    )


def test_bad_requests_get_a_4xx_with_a_reason(client):
    bodies = [
        *(b"", b"{", b"[]", b"{}", b"\xff\xfe\xfd", b"[" * 9000),
        b'{"text": 1}',
        b'{"texts": "\\ud800"}',
        b'{"texts": [null]}',
        b'{"text": "", "texts": []}',
        b'{"text": "", "\\ud800": 1}',
        b'{"text": "", "threshold": NaN}',
        b'{"text": "", "threshold": 2}',
        b'{"text": "", "alternatives": 5}',
    ]
    for body in bodies:
        for headers in (JSON, {}):
            response = client.post("/correct", content=body, headers=headers)
            assert response.status_code in (400, 422), body
            assert response.json()["detail"]


@pytest.mark.parametrize(
    ("header", "start_of_body"),
    [
        ({"Content-Length": "10001"}, b""),
        ({"Transfer-Encoding": "chunked"}, (b"1000\r\n" + b" " * 0x1000 + b"\r\n") * 3),
    ],
    ids=["declared", "chunked"],
)
def test_a_large_body_is_refused_before_it_ends(client, header, start_of_body):
    with connect(client.base_url) as connection:
        connection.request("POST", "/correct", headers=JSON | header)
        connection.send(start_of_body)
        assert connection.getresponse().status == 413


def test_a_full_queue_refuses_requests_until_a_client_leaves(start_server, corrector, monkeypatch):
    scanned, busy, free, scan = [], threading.Event(), threading.Event(), corrector.scan

    def held_scan(texts):
        scanned.extend(texts)
        busy.set()
        free.wait(30)
        return scan(texts)

    def send(connection, text):
        connection.request("POST", "/correct", json.dumps({"text": text}), JSON)

    def wait_until_queued(characters):
        for _ in range(3000):
            probe.request("GET", "/health")
            if json.load(probe.getresponse())["waiting_characters"] == characters:
                return
            time.sleep(0.01)
        pytest.fail(f"the queue never held {characters} characters")

    monkeypatch.setattr(corrector, "scan", held_scan)
    url = start_server(corrector, max_queue=5)
    with connect(url) as running, connect(url) as leaving, connect(url) as probe:
        send(running, "running")
        busy.wait(30)
        send(leaving, "leaving")
        wait_until_queued(len("leaving") + 1)
        send(probe, "refused")
        with probe.getresponse() as refusal:
            assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
            refusal.read()
        leaving.close()
        wait_until_queued(0)
        send(probe, "admitted")
        free.set()
        assert running.getresponse().status == probe.getresponse().status == 200
    assert scanned == ["running", "admitted"]


def test_the_docs_describe_the_endpoint(client):
    assert client.get("/docs").status_code == 200
    schema = client.get("/openapi.json").json()
    assert set(schema["paths"]["/correct"]["post"]["responses"]) == {"200", "413", "422", "503"}
    assert "replacement" in schema["components"]["schemas"]["Edit"]["properties"]
