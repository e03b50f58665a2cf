"""The data folder, under the real command."""

import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from tests.harness import COMMAND, Server, cell


def names_in_a_copy(server, tmp_path):
    """Back up the one file that the docs name, and read it."""
    shutil.copy(server.folder / "ratings-lab.sqlite", tmp_path / "backup.sqlite")
    with closing(sqlite3.connect(tmp_path / "backup.sqlite")) as backup:
        try:
            return backup.execute("SELECT name FROM tables").fetchall()
        except sqlite3.DatabaseError:
            return []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these to one process")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_the_file_alone_holds_everything_after_a_stop(server, visitor, tmp_path, name):
    visitor(server.link).edit("title", name="Kept")
    server.process.send_signal(getattr(signal, name))
    assert server.process.wait(30) == 0
    assert names_in_a_copy(server, tmp_path) == [("Kept",)]


def test_the_file_alone_holds_everything_soon_after_edits_cease(server, visitor, tmp_path):
    visitor(server.link).edit("title", name="Kept")
    give_up = time.monotonic() + 30
    while names_in_a_copy(server, tmp_path) != [("Kept",)]:
        assert time.monotonic() < give_up
        time.sleep(0.2)


def test_a_second_server_points_to_the_running_one_and_leaves_the_class_alone(server, visitor):
    student = visitor(visitor(server.link).share())
    command = [*COMMAND, "--no-browser", "--port", str(server.port), "--data-dir", server.folder]
    second = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert second.returncode == 0 and "already running" in second.stdout and server.link in second.stdout
    second = subprocess.run([*command, "--share"], capture_output=True, text=True, timeout=60)
    assert second.returncode == 2 and server.link in second.stderr
    assert "Lecture example" in student.get()


@pytest.mark.parametrize("damage", [b"\xff\xfe\x00k", b"a"])
def test_a_damaged_key_is_replaced(server, visitor, damage):
    server.kill()
    (server.folder / "launch-key").write_bytes(damage)
    server.start()
    assert len(server.link.partition("key=")[2]) == 32 and visitor(server.link).csv()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process's files")
def test_a_full_disk_is_named_and_the_classs_table_can_still_be_read_and_exported(server, visitor):
    instructor = visitor(server.link)
    student, lecture = visitor(instructor.share()), instructor.path
    instructor.act("/activities/rate", movies="Up\nHeat", low=1, high=5, step=1)
    student.send({"round": instructor.table, "movie": 0, "text": "4"}, path="/class/rate")
    process = psutil.Process(server.process.pid)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))

    edit = {"edits": '[{"id": "a", "kind": "rate", "user": 0, "movie": 0, "text": "2"}]'}
    refused = instructor.http.post(lecture, data=edit)
    assert refused.status_code == 507 and "Free some space" in refused.text
    assert cell(instructor.get(lecture), 0, 0).startswith("5,")
    assert instructor.csv().endswith("Otter,4,\n") and "Heat" in instructor.get(predictor="mean")
    assert "Heat" in student.get("/class/follow")
    own = student.http.get("/class/rate").text  # gray for as long as the rating waits
    assert "Heat" in own and "removed" not in own

    process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
    assert cell(instructor.http.post(lecture, data=edit).text, 0, 0).startswith("2,")


@pytest.mark.skipif(sys.platform != "linux", reason="it needs prlimit")
def test_it_starts_on_a_full_disk(server, visitor):
    visitor(server.link).rate(0, 0, "2")
    server.process.terminate()
    server.process.wait(30)
    full = Server(server.folder, command=["prlimit", "--fsize=0", *COMMAND])
    try:
        assert "\nA,2," in visitor(full.link).csv()
    finally:
        full.kill()
