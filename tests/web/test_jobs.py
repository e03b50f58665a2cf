import time
from concurrent.futures import ThreadPoolExecutor

from webapp.page import jobs, refits


def test_windows_that_ask_for_one_plot_at_once_take_turns_at_its_work(instructor, monkeypatch):
    def work(scene):
        for done in range(1, 9):
            time.sleep(0.02)  # slow work, during which other threads run
            yield done / 8, f"Slice {done}"

    monkeypatch.setitem(refits.REFITS, "splits", jobs.Refit("splits", work))
    monkeypatch.setattr(jobs, "SLICE", 0)
    assert "Slice 1" in instructor.get("plots/splits")
    with ThreadPoolExecutor(6) as windows:
        replies = list(windows.map(instructor.get, ["plots/splits"] * 6))
    assert all("Slice" in reply for reply in replies)
    assert "Slice 8" in instructor.get("plots/splits")
