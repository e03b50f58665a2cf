import pytest

from webapp.model import compiled, neighborhood


@pytest.fixture(params=["uncompiled", "compiled"])
def either_way(request, monkeypatch):
    """Run once as Pyodide would, and once as on a huge table: compiled, in many blocks, on several threads."""
    if request.param == "uncompiled":
        monkeypatch.setattr(compiled, "AVAILABLE", False)
        monkeypatch.setattr(compiled, "THREADS", 1)
        monkeypatch.setattr(compiled, "_ready", {})
    else:
        monkeypatch.setattr(compiled, "WORTH_WAITING", 0)
        monkeypatch.setattr(compiled, "THREADS", 2)
        monkeypatch.setattr(neighborhood, "MOST", 3)
