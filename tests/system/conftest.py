from pathlib import Path

import pytest
from support import write_odd_project, write_project


@pytest.fixture
def project(tmp_path: Path) -> Path:
    return write_project(tmp_path / "project")


@pytest.fixture
def odd_project(tmp_path: Path) -> Path:
    return write_odd_project(tmp_path / "project")
