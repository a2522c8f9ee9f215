"""The shape of src/: includes point one way."""

import re
from graphlib import TopologicalSorter

from support import SOURCE

SRC = SOURCE / "src"
INCLUDES = {
    path.relative_to(SRC).as_posix(): re.findall(r'^#include "(.+/.+)"', path.read_text(), re.MULTILINE)
    for path in SRC.glob("*/**/*.[ch]")
}


def test_a_folder_includes_only_those_above_it_in_the_build():
    order = re.findall(r"^subdir\('(.+)'\)", (SRC / "meson.build").read_text(), re.MULTILINE)

    def rank(path):
        return order.index(max((folder for folder in order if path.startswith(f"{folder}/")), key=len))

    assert len(INCLUDES) > 100
    assert [(path, header) for path in INCLUDES for header in INCLUDES[path] if rank(header) > rank(path)] == []


def test_no_files_include_each_other_in_a_circle():
    """A source and its header count as one."""
    modules: TopologicalSorter[str] = TopologicalSorter()
    for path, headers in INCLUDES.items():
        modules.add(path[:-2], *(header[:-2] for header in headers if header[:-2] != path[:-2]))
    assert len(list(modules.static_order())) > 50  # A circle raises an error that names its files.
