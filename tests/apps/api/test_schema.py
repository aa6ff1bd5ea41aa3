"""schemathesis sends every operation good and bad requests, about records that exist."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode, checks

from apps.scoring.plans import Plan
from apps.webhooks import sending

CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
QUICK = settings(
    max_examples=8,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture
def schema(monkeypatch, records):
    # As Django's own client does, or each request would end the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    # A run would otherwise ask the hub for the models of every metric that it is given.
    monkeypatch.setattr(Plan, "steps", [])
    # Nor may a made-up address for a webhook be looked up.
    monkeypatch.setattr(sending, "addresses_of", lambda *_, **__: [])
    yield schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.slow
@pytest.mark.parametrize("mode", GenerationMode)
def test_no_request_gets_a_server_error_or_a_reply_outside_the_schema(
    schema, records, editor, mode
):
    editor.user.is_admin = True
    editor.user.save()
    headers = {"Authorization": editor.client.defaults["HTTP_AUTHORIZATION"]}
    keys = {f"{name}s".replace("ys", "ies"): record.key for name, record in records.items()}
    keys["error-rates"] = records["sample"].key
    keys |= {"run-metrics": records["run_metric"].key, "batches": records["batch"].key}
    succeeded = set()

    for operation in (result.ok() for result in schema.get_all_operations()):

        @QUICK
        @given(operation.as_strategy(generation_mode=mode))
        def send(case):
            if "key" in (case.path_parameters or {}):
                case.path_parameters["key"] = keys[case.path.split("/")[3]]
            with transaction.atomic():
                if case.call_and_validate(headers=headers, checks=CHECKS).status_code < 300:
                    succeeded.add(case.operation.label)
                transaction.set_rollback(True)

        if mode is GenerationMode.POSITIVE or operation.body or operation.query:
            send()

    assert mode is GenerationMode.NEGATIVE or len(succeeded) > 35
