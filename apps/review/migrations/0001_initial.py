import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import apps.core.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Presence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seen_at", models.DateTimeField()),
                (
                    "summary",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.summary",
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="presence",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=apps.core.models.new_key, editable=False, max_length=17, unique=True
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[("desk", "Desk"), ("campaign", "Campaign")], max_length=16
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("full", "Full"),
                            ("assisted", "Assisted"),
                            ("judge_first", "Judge first"),
                            ("blind", "Blind"),
                        ],
                        max_length=16,
                    ),
                ),
                ("shows_passages", models.BooleanField(default=False)),
                ("submitted_at", models.DateTimeField(null=True)),
                ("version", models.PositiveIntegerField(default=0)),
                (
                    "revision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.revision",
                    ),
                ),
                (
                    "summary",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="corpus.summary",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reviews",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Judgment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.UUIDField(default=uuid.uuid4, unique=True)),
                (
                    "purpose",
                    models.CharField(
                        choices=[("desk", "Desk"), ("campaign", "Campaign")], max_length=16
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("full", "Full"),
                            ("assisted", "Assisted"),
                            ("judge_first", "Judge first"),
                            ("blind", "Blind"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "value",
                    models.CharField(
                        choices=[
                            ("backed", "Backed"),
                            ("not_backed", "Not backed"),
                            ("no_claim", "No claim"),
                            ("cleared", "No verdict"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "error_type",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("figure", "figure"),
                            ("certainty", "certainty"),
                            ("link", "link"),
                            ("attribution", "attribution"),
                            ("pairing", "pairing"),
                            ("extra", "extra"),
                            ("action", "action"),
                            ("entity", "entity"),
                            ("circumstance", "circumstance"),
                            ("pronoun", "pronoun"),
                        ],
                        max_length=16,
                    ),
                ),
                ("spans", models.JSONField(default=list)),
                ("quotes", models.JSONField(default=list)),
                ("note", models.TextField(blank=True)),
                ("kept", models.BooleanField(default=False)),
                ("unsure", models.BooleanField(default=False)),
                ("active_ms", models.PositiveIntegerField(default=0)),
                ("is_afterthought", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "replaces",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="replaced_by",
                        to="review.judgment",
                    ),
                ),
                (
                    "sentence",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judgments",
                        to="corpus.sentence",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judgments",
                        to="review.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Omission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "summary",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="omissions",
                        to="corpus.summary",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("summary", "fingerprint"), name="omission_is_marked_once"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(
                condition=models.Q(("purpose", "desk")),
                fields=("summary", "user"),
                name="one_desk_review_each",
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("mode", "full"), ("purpose", "desk"), ("revision", None)),
                    models.Q(
                        ("purpose", "campaign"),
                        ("revision__isnull", False),
                        models.Q(("mode", "full"), _negated=True),
                    ),
                    _connector="OR",
                ),
                name="mode_fits_purpose",
            ),
        ),
        migrations.AddConstraint(
            model_name="judgment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("purpose", "desk"), ("replaces", None)),
                fields=("sentence",),
                name="one_desk_chain_a_sentence",
            ),
        ),
        migrations.AddConstraint(
            model_name="judgment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("replaces", None)),
                fields=("review", "sentence"),
                name="one_chain_a_review",
            ),
        ),
        migrations.AddConstraint(
            model_name="judgment",
            constraint=models.CheckConstraint(
                condition=models.Q(("value__in", ["backed", "not_backed", "no_claim", "cleared"])),
                name="judgment_value_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="judgment",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("kept", False),
                    models.Q(("value", "not_backed"), models.Q(("note", ""), _negated=True)),
                    _connector="OR",
                ),
                name="keeping_needs_a_note",
            ),
        ),
    ]
