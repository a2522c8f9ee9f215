"""Every mutation in one idiom, drawn by a seed; tests/bench/gate-mutations tries each in all."""

import itertools
import random

import pytest
from mutations import all_trials


@pytest.mark.parametrize("breaks", [True, False], ids=["regressions", "rewrites"])
def test_the_gate_is_wrong_on_at_most_one_in_fifty(tmp_path, breaks):
    draw = random.Random(1)
    groups = itertools.groupby(all_trials(), lambda trial: (trial.breaks, trial.group, trial.mutation.name))
    trials = [draw.choice(list(group)) for (kind, *_), group in groups if kind == breaks]
    errors = [f"{trial}: {error}" for trial in trials if (error := trial.error(tmp_path / str(trial)))]
    assert len(trials) > 100 and 50 * len(errors) <= len(trials), "\n".join(errors)
