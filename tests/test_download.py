"""Downloads, against a server of our own on loopback."""

import gzip
import hashlib
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pyreadstat
import pytest
from codebook_pages import variable, write_demographics, write_with_page
from studies import only

from rheumrisk import download
from rheumrisk.errors import StudyError
from rheumrisk.nhanes import reading as nhanes
from rheumrisk.nhanes import sources
from rheumrisk.nhanes.catalogue import catalogue, known_checksums
from rheumrisk.nhanes.plan import SurveyPlan, plan_survey
from rheumrisk.nhanes.settings import Nhanes

CDC_PATH = "/2007/DataFiles/DEMO_E.xpt"
PAGE = b"<!DOCTYPE html><title>Page not found</title>"


@pytest.fixture
def xpt(tmp_path):
    def make(sex=(1, 2) * 50, column="RIAGENDR"):
        table = pd.DataFrame({"SEQN": range(1, 101), column: sex, "OTHER": 3}, dtype=float)
        pyreadstat.write_xport(table, tmp_path / "made.xpt", file_format_version=5)
        return (tmp_path / "made.xpt").read_bytes()

    return make


@pytest.fixture
def good(xpt, monkeypatch):
    content = xpt()
    for module in (sources, nhanes):
        sums = {"DEMO_E": hashlib.sha256(content).hexdigest()}
        monkeypatch.setattr(module, "known_checksums", sums.copy)
    return content


@pytest.fixture
def cached(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    return lambda: [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


@pytest.fixture
def server(monkeypatch, cached):
    """Stands in for CDC too. `answers[path]` lists the answers to give, the last for ever."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests += 1
            answers = self.server.answers.get(self.path, [{"status": 404}])
            answer = answers.pop(0) if len(answers) > 1 else answers[0]
            body = answer.get("body", b"")
            self.server.waiting.append(self.path)
            self.server.most_at_once = max(self.server.most_at_once, len(self.server.waiting))
            time.sleep(answer.get("delay", 0))
            self.server.waiting.remove(self.path)
            self.send_response(answer.get("status", 200))
            self.send_header("Content-Length", answer.get("length", len(body)))
            self.send_header("Content-Type", answer.get("type", "application/octet-stream"))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.answers, running.requests, running.waiting, running.most_at_once = {}, 0, [], 0
        running.url = f"http://127.0.0.1:{running.server_port}"
        monkeypatch.setattr(sources, "CDC", running.url)
        monkeypatch.setattr(sources, "CDC_MORTALITY", running.url + "/linked")
        monkeypatch.setattr(download, "FIRST_PAUSE_SECONDS", 0)
        monkeypatch.setattr(download, "TIMEOUT_SECONDS", (2, 1))
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def read(source):
    people, files = nhanes.read_survey(only(["2007-2008"], ["male"]), str(source))
    return people.male.sum(), files.status.item()


def test_a_file_is_downloaded_once_for_every_study(server, good):
    server.answers[CDC_PATH] = [{"body": good}]
    assert read("cdc") == read("cdc") == read(server.url + "/mirror") == (50, "verified")
    assert server.requests == 1


@pytest.mark.parametrize("path", ["/DEMO_E.xpt", "/DEMO_E.XPT", "/demo_e.xpt.gz", CDC_PATH])
def test_a_mirror_may_spell_and_pack_its_files_in_several_ways(server, good, path):
    server.answers[path] = [{"body": gzip.compress(good) if path.endswith("gz") else good}]
    assert read(server.url + "/") == (50, "verified")


def faults(good):
    return {
        "busy": {"status": 503},
        "broken off": {"body": good[:1600], "length": len(good)},
        "cut at a record": {"body": good[:-80]},
        "slow": {"body": good, "delay": 1.5},
        "unlabelled page": {"body": PAGE},
        "page": {"body": PAGE, "type": "text/html"},
    }


@pytest.mark.parametrize("fault", ["busy", "broken off", "cut at a record", "slow"])
def test_a_passing_fault_is_retried(server, good, fault):
    server.answers[CDC_PATH] = [faults(good)[fault], {"body": good}]
    assert read("cdc") == (50, "verified")
    assert server.requests == 2


@pytest.mark.parametrize(
    "fault", ["busy", "broken off", "cut at a record", "unlabelled page", "page"]
)
def test_a_lasting_fault_never_enters_the_cache(server, good, cached, fault):
    server.answers[CDC_PATH] = [faults(good)[fault]]
    with pytest.raises(StudyError, match=r"DEMO_E.*data\.nhanes\.source"):
        read("cdc")
    assert not cached()


def test_cdcs_revised_file_is_used_and_named_but_a_mirrors_is_refused(server, good, xpt, cached):
    server.answers[CDC_PATH] = [{"body": xpt(sex=[1] * 100)}]
    with pytest.raises(StudyError, match="SHA-256") as refusal:
        read(server.url.replace("//", "//me:secret@"))
    assert "secret" not in str(refusal.value)
    assert not cached()
    assert read("cdc") == (100, "another sum")
    with pytest.raises(StudyError, match="SHA-256"):
        read(server.url)


def test_a_file_with_no_known_sum_is_used_and_named(server, xpt, monkeypatch):
    for module in (sources, nhanes):
        monkeypatch.setattr(module, "known_checksums", dict)
    server.answers["/DEMO_E.xpt"] = [{"body": xpt()}]
    assert read(server.url) == (50, "no known sum")


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"sex": [3] * 100}, "RIAGENDR has the value 3"), ({"column": "SEX"}, "no variable RIAGENDR")],
)
def test_a_revised_file_must_check_out(server, good, xpt, cached, change, cause):
    server.answers[CDC_PATH] = [{"body": xpt(**change)}]
    with pytest.raises(StudyError, match=cause):
        read("cdc")
    assert not cached()


def test_a_damaged_cache_is_replaced(server, good, cached):
    server.answers[CDC_PATH] = [{"body": good}]
    read("cdc")
    cached()[0].write_bytes(good[:-160])
    assert read("cdc") == (50, "verified")
    assert cached()[0].read_bytes() == good


def test_with_no_network_one_line_names_the_files_and_the_setting(server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(
            StudyError, match=r"DEMO_E, BMX_E .*no connection.*nhanes\.source"
        ) as error:
            nhanes.read_survey(only(["2007-2008"], ["male", "bmi"]), address)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("name", ["DEMO_E.XPT", "demo_e.xpt", "Demo_E.XPT.GZ"])
def test_a_folder_may_use_any_letter_case(tmp_path, good, name):
    (tmp_path / name).write_bytes(gzip.compress(good) if name.endswith("GZ") else good)
    assert read(tmp_path) == (50, "verified")


def test_a_folders_missing_or_cut_off_file_is_named(tmp_path, good):
    with pytest.raises(StudyError, match="file for DEMO_E"):
        read(tmp_path)
    (tmp_path / "DEMO_E.xpt").write_bytes(good[:-80])
    with pytest.raises(StudyError, match=r"DEMO_E\.xpt is cut off"):
        read(tmp_path)


def read_by_name(name, cycles, source):
    return nhanes.read_nhanes(plan_survey(Nhanes(cycles=cycles), [name]), source)


@pytest.fixture
def apolipoprotein(server, tmp_path):
    """Two cycles of a made-up table that is in neither the catalogue nor the checksums."""
    assert "APOB_E" not in known_checksums()
    assert "APOB" not in {concept.table for concept in catalogue().concepts.values()}
    for letter, year in {"E": 2007, "F": 2009}.items():
        write_demographics(tmp_path, f"DEMO_{letter}")
        columns = {"LBXAPB": [100, 140], "WTSAF2YR": [30, 30]}
        entries = {n: variable(v, [(tuple(v), "Range of Values")]) for n, v in columns.items()}
        write_with_page(tmp_path, f"APOB_{letter}", **entries)
        for path in tmp_path.glob(f"*_{letter}.*"):
            kind = "text/html" if path.suffix == ".htm" else "application/octet-stream"
            answer = {"body": path.read_bytes(), "type": kind, "delay": 0.2}
            server.answers[f"/{year}/DataFiles/{path.name}"] = [answer]
    return lambda: read_by_name("LBXAPB", ["2007-2008", "2009-2010"], "cdc")["survey"]


def test_any_table_and_its_page_are_downloaded_once_and_a_few_at_a_time(server, apolipoprotein):
    assert apolipoprotein().LBXAPB.mean() == apolipoprotein().LBXAPB.mean() == 120
    assert server.requests == 6
    assert 1 < server.most_at_once <= 4


def test_an_error_page_never_enters_the_cache_as_a_codebook(server, apolipoprotein, cached):
    server.answers["/2007/DataFiles/APOB_E.htm"] = [{"body": PAGE, "type": "text/html"}]
    with pytest.raises(StudyError, match=r"APOB_E\.htm is not a whole codebook page"):
        apolipoprotein()
    assert "APOB_E.htm" not in [path.name for path in cached()]


def test_a_real_table_with_no_known_sum_is_read_from_a_mirror(server, nhanes_folder, monkeypatch):
    for module in (sources, nhanes):
        monkeypatch.setattr(module, "known_checksums", {"DEMO_J": known_checksums()["DEMO_J"]}.copy)
    for name in ("DEMO_J.xpt.gz", "UM_J.xpt.gz", "UM_J.htm.gz"):
        server.answers[f"/{name}"] = [{"body": (nhanes_folder / name).read_bytes()}]
    found = read_by_name("URXUPB", ["2017-2018"], server.url)
    raw = pd.read_sas(nhanes_folder / "UM_J.xpt.gz", format="xport")
    assert found["survey"].URXUPB.dropna().tolist() == pytest.approx(raw.URXUPB.dropna().tolist())
    assert found["files"].status.tolist() == ["verified", "no known sum"]


def test_a_mortality_file_is_retried_checked_and_cached_like_the_rest(server, good, monkeypatch):
    name = "NHANES_2007_2008_MORT_2019_PUBLIC"
    lines = [
        f"{n:06}{'':8}1{n % 2}{'001' if n % 2 else '':3}00{'':21}025024" for n in range(1, 101)
    ]
    deaths = "\r\n".join(lines).encode()
    sums = sources.known_checksums() | {name: hashlib.sha256(deaths).hexdigest()}
    for module in (sources, nhanes):
        monkeypatch.setattr(module, "known_checksums", sums.copy)
    plan = SurveyPlan(**dict(only(["2007-2008"], ["male"])), mortality_files={"2007-2008": name})
    server.answers[CDC_PATH] = [{"body": good}]

    server.answers[f"/{name}.dat"] = [{"body": deaths.replace(b"024", b"012")}]
    with pytest.raises(StudyError, match=f"{name} from .* has SHA-256"):
        nhanes.read_nhanes(plan, server.url)
    server.answers[f"/linked/{name}.dat"] = [
        {"body": PAGE},
        {"body": deaths[:-9]},
        {"body": deaths},
    ]
    first = nhanes.read_nhanes(plan, "cdc")
    assert first["files"].status.tolist() == ["verified", "verified"]
    assert first["survey"][["death status", "death months"]].sum().tolist() == [50, 2400]
    requests = server.requests
    assert nhanes.read_nhanes(plan, "cdc")["survey"].equals(first["survey"])
    assert server.requests == requests
