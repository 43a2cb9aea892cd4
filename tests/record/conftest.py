import pytest

from grader.web.startup import close_site

pytest.register_assert_rewrite("tests.record.folders")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("GRADER_DATABASE_URL", raising=False)
    monkeypatch.chdir(tmp_path)
    yield
    close_site()
