import os
from pathlib import Path
from typing import Any, Iterator

import pytest
from support import OPCOV, write_odd_project, write_project

os.environ.setdefault("OPCOV_CACHE", str(Path(OPCOV).parent / "harness-cache"))


@pytest.fixture
def project(tmp_path: Path) -> Path:
    return write_project(tmp_path / "project")


@pytest.fixture
def odd_project(tmp_path: Path) -> Path:
    return write_odd_project(tmp_path / "project")


@pytest.fixture(scope="module")
def browser() -> Iterator[Any]:
    from chromium import open_chromium  # Loading selenium takes longer than most files' tests.

    with open_chromium() as driver:
        yield driver
