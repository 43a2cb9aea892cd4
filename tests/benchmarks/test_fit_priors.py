import pytest

from benchmarks import fit_priors
from benchmarks.trial_classes import TrialClass
from grader.marking.priors import PRIORS, Priors


def test_the_rate_of_an_error_is_recovered_from_a_class():
    group = TrialClass("marks", "five results", 60, seed=5)
    work = [*group.work("misentry")[:40], *group.work("honest")[40:]]
    texts = [[one.attempt.answers[part] for one in work] for part in group.asked]
    fitted = fit_priors.fit([(group.assignment.problems[0], group.issued["p"], texts)])
    mistyped = sum(one.mistake.id == "value_mistyped" for one in work[:40]) / 60
    assert fitted["value_mistyped"] == pytest.approx(mistyped, abs=0.12)
    assert fitted["miswriting"] == PRIORS.miswriting
    assert Priors() == PRIORS


def test_a_class_is_read_from_a_table(tmp_path):
    config = "{id: a, seed: 1, problems: [{id: p, scenario: used-cars, ask: [slope, r]}]}"
    (tmp_path / "c.yaml").write_text(config)
    (tmp_path / "a.csv").write_text("student_id,p.slope\ns1,-1.5\ns2,-1.7\n")
    (group,) = fit_priors.from_files(tmp_path / "c.yaml", tmp_path / "a.csv")
    assert (group.texts, len(group.variants)) == ([["-1.5", "-1.7"], ["", ""]], 2)
