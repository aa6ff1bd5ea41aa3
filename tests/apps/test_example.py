"""The example project is ready without a model, and shows what the real checker says."""

import json

import pytest
from django.urls import reverse

from apps.accounts.models import Project, Role
from apps.exchange import example
from apps.jobs.models import Job
from faithreview.engine.checker.settings import CHECKER_VERSION


def opened_by(person):
    page = person.client.post(reverse("open-example"), follow=True)
    person.project = page.context["project"]
    return page


def test_it_has_verdicts_a_diff_and_an_omission_with_no_job(owner):
    page = opened_by(owner)
    library = owner.project.summaries.get(external_id="library")
    diff = owner.get("diff-rows", library).text

    assert "This is an example" in page.text
    assert not page.context["recheck"].total
    assert {line["verdict"] for line in owner.export()} >= {"backed", "not_backed"}
    assert "91,400" in diff
    assert "without consultation" in owner.get("review", library).text
    assert not Job.objects.exists()


def test_each_person_has_one_of_their_own(owner, person, project):
    other = person("other", Role.OWNER)

    for each in (owner, other, owner):
        opened_by(each)

    assert (owner.project.name, other.project.name) == ("Example", "Example 2")
    assert Project.objects.filter(is_example=True).count() == 2
    assert not project.summaries.exists()


def test_it_was_recorded_with_this_checker():
    recorded = json.loads(example.RESULTS.read_bytes())

    assert recorded["configuration"]["settings"]["version"] == CHECKER_VERSION


class TestWithTheRealChecker:
    @pytest.fixture
    def checker(self, db):
        """Leaves the models in place."""

    @pytest.mark.models
    def test_it_still_says_the_same(self):
        from benchmarks.example import record

        recorded = json.loads(example.RESULTS.read_bytes())

        for now, then in zip(record()["summaries"], recorded["summaries"], strict=True):
            # Processors round 8-bit arithmetic differently.
            scores = pytest.approx(then["score"]["sentence_scores"], abs=0.1)
            assert now["score"]["sentence_scores"] == scores
