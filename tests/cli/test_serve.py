import signal
import subprocess
import sys

import httpx
import psutil
import pytest

from tests.harness import COMMAND, cell, scores


def refusal(*arguments):
    done = subprocess.run([*COMMAND, "--no-browser", *map(str, arguments)], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (2, "") and "Traceback" not in done.stderr
    return done.stderr


def test_it_listens_on_loopback_only(server):
    listening = [
        each.laddr.ip for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]


def test_a_saved_edit_its_undo_and_the_cookie_survive_a_kill(server, visitor):
    instructor = visitor(server.link)
    instructor.rate(0, 0, "2")
    server.kill()
    server.start()
    assert cell(instructor.get(), 0, 0).startswith("2,")
    instructor.edit("undo")
    assert scores(instructor.get()) == ["1.0247", "0.7365", "0.6839"]


def test_the_link_opens_the_table_last_used_or_the_file(server, visitor, tmp_path):
    instructor = visitor(server.link)
    instructor.act("/examples/jannach")
    instructor.get()
    assert visitor(server.link).path == instructor.path
    (tmp_path / "week 3.csv").write_text("user,Up,Heat\nAda,5,3*\nBo,1,4\n")
    paths = set()
    for _ in range(2):
        server.kill()
        server.start(tmp_path / "week 3.csv")
        paths.add(visitor(server.link).path)
    assert len(paths) == 1 and cell(visitor(server.link).get(), 0, 1).startswith("3, test")


def test_students_come_back_as_themselves_when_sharing_is_on_again(server, visitor):
    instructor = visitor(server.link)
    link = instructor.share()
    student = visitor(link)
    student.act("/class/copies")
    instructor.get(step="compare")
    server.kill()
    server.start("--share")
    assert server.links[1] == link
    assert "Which predictor does best?" in student.get("/class/follow")
    instructor.get(step="compare", shown=2)  # a copy has no scores while the slide covers them
    assert scores(student.get())[2] == "0.6839"


def test_a_busy_port_gets_a_plain_message(server, tmp_path):
    assert f"Port {server.port} is busy" in refusal("--port", server.port, "--data-dir", tmp_path / "other")


def test_a_data_folder_that_cannot_be_written_gets_a_plain_message(tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot keep tables in" in refusal("--port", 0, "--data-dir", tmp_path / "file" / "data")
    (tmp_path / "ratings-lab.sqlite").write_text("not a database, though it has the name of one")
    assert "Cannot keep tables in" in refusal("--port", 0, "--data-dir", tmp_path)


def test_a_bad_file_or_option_gets_a_plain_message(tmp_path):
    (tmp_path / "typo.csv").write_text("user,Up,Heat\nAda,5,x4\nBo,1,4\nCy,2,3\n")
    assert "x4" in refusal("--port", 0, "--data-dir", tmp_path, tmp_path / "typo.csv")
    assert "not a tunnel's URL" in refusal("--port", 0, "--data-dir", tmp_path, "--public-url", "ftp://x/y")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_it_while_a_stream_is_open(server, visitor):
    instructor = visitor(server.link)
    with instructor.http.stream("GET", "/events") as stream:
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(5) == 0
        with pytest.raises(httpx.RemoteProtocolError):
            stream.read()


def test_a_restart_keeps_the_class_on_its_window_and_its_tunnel(server, visitor):
    shared, private, fresh = (visitor(server.link, window=name) for name in ("shared", "private", "fresh"))
    student = visitor(shared.share())
    shared.act(f"/share/{shared.table}/address", address="127.0.0.1", public_url="class.example.org")
    shared.get(step="compare")
    private.act("/tables", name="Exam", users=2, movies=2)
    private.get()
    server.kill()
    server.start("--share")
    assert server.links[1].startswith("https://class.example.org/join/")
    assert httpx.get(server.link, trust_env=False).headers["Location"] == f"{shared.path}?step=compare"
    for window in (private, fresh):
        window.http.headers["X-Claim"] = "yes"
    private.get()
    assert "Which predictor does best?" in student.get()
    fresh.get(step="mean")
    shared.get(step="test")
    fresh.get(step="mean")
    assert "Hold out 5 ratings" in student.get()
