from typing import Any

from django.db import migrations


def mark_announced(apps: Any, schema_editor: Any) -> None:
    """Or the first worker after an upgrade would tell people of every run that they ever made."""
    ended = apps.get_model("jobs", "Job").objects.exclude(state__in=["waiting", "running"])
    ended.update(is_announced=True)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0006_announced")]

    operations = [migrations.RunPython(mark_announced, migrations.RunPython.noop)]
