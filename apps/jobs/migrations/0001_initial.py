import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300, unique=True)),
                (
                    "lane",
                    models.CharField(
                        choices=[("model", "Model"), ("waiting", "Waiting")], max_length=16
                    ),
                ),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("group", models.CharField(db_index=True, max_length=64)),
                ("kind", models.CharField(max_length=64)),
                (
                    "lane",
                    models.CharField(
                        choices=[("model", "Model"), ("waiting", "Waiting")], max_length=16
                    ),
                ),
                (
                    "priority",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Urgent"), (5, "Soon"), (10, "Normal")]
                    ),
                ),
                ("items", models.JSONField()),
                ("subject", models.CharField(blank=True, max_length=300)),
                ("size", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("available_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("obstacle", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("token", models.UUIDField(null=True)),
                ("worker", models.CharField(blank=True, max_length=300)),
                ("leased_until", models.DateTimeField(null=True)),
                ("progressed_at", models.DateTimeField(null=True)),
                ("step", models.JSONField(default=dict)),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="accounts.project",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["state", "lane", "priority", "id"], name="job_queue"),
                    models.Index(fields=["project", "state"], name="job_by_project"),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("leased_until__isnull", False),
                                ("state", "running"),
                                ("token__isnull", False),
                            ),
                            models.Q(
                                models.Q(("state", "running"), _negated=True), ("token", None)
                            ),
                            _connector="OR",
                        ),
                        name="only_running_jobs_are_leased",
                    )
                ],
            },
        ),
    ]
