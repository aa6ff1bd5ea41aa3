import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import apps.core.models
import faithreview.engine.results


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Batch",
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
                ("name", models.TextField()),
                (
                    "origin",
                    models.CharField(
                        choices=[("file", "File"), ("pasted", "Pasted"), ("practice", "Practice")],
                        default="file",
                        max_length=16,
                    ),
                ),
                ("columns", models.JSONField(default=list)),
                ("deleted_at", models.DateTimeField(null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="accounts.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(default=1)),
                (
                    "change",
                    models.CharField(
                        choices=[
                            ("original", "added the summary"),
                            ("fix", "fixed a sentence"),
                            ("delete", "deleted a sentence"),
                            ("merge", "merged two sentences"),
                            ("split", "split a sentence"),
                            ("claim", "marked a line as a claim"),
                            ("source", "replaced the source"),
                            ("restore", "restored an earlier revision"),
                        ],
                        default="original",
                        max_length=16,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.TextField()),
                (
                    "created_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("checked", "checked"),
                            ("no_claim", "no claim"),
                            ("pending", "pending"),
                            ("failed", "failed"),
                        ],
                        default=faithreview.engine.results.Status["PENDING"],
                        max_length=16,
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[("backed", "backed"), ("not_backed", "not backed")],
                        max_length=16,
                    ),
                ),
                ("score", models.FloatField(null=True)),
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
                (
                    "judgment",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("backed", "Backed"),
                            ("not_backed", "Not backed"),
                            ("no_claim", "No claim"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "judged_error_type",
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
                ("kept", models.BooleanField(default=False)),
                (
                    "campaign_label",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("backed", "Backed"),
                            ("not_backed", "Not backed"),
                            ("no_claim", "No claim"),
                        ],
                        max_length=16,
                    ),
                ),
                ("campaign_was_blind", models.BooleanField(default=False)),
                ("serial", models.PositiveIntegerField()),
                ("label", models.BooleanField(null=True)),
                ("is_claim", models.BooleanField(default=False)),
                ("text", models.TextField()),
                (
                    "judged_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("start", models.PositiveIntegerField()),
                (
                    "revision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="placements",
                        to="corpus.revision",
                    ),
                ),
                (
                    "sentence",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="placements",
                        to="corpus.sentence",
                    ),
                ),
            ],
            options={
                "ordering": ["revision_id", "position"],
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sha256", models.CharField(max_length=64)),
                ("length", models.PositiveIntegerField()),
                ("parts", models.JSONField(default=list)),
                ("pages", models.JSONField(default=list)),
                ("text", models.TextField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="accounts.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="revision",
            name="reference",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="corpus.source",
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="corpus.source",
            ),
        ),
        migrations.CreateModel(
            name="Summary",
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
                    "state",
                    models.CharField(
                        choices=[
                            ("flagged", "Open flags"),
                            ("to_fix", "To fix"),
                            ("ready", "Ready to sign off"),
                            ("pending", "Not checked yet"),
                            ("failed", "Check failed"),
                            ("held", "Held"),
                            ("signed_off", "Signed off"),
                        ],
                        default="pending",
                        max_length=16,
                    ),
                ),
                ("revision_number", models.PositiveIntegerField(default=1)),
                ("version", models.PositiveIntegerField(default=0)),
                ("sentence_count", models.PositiveIntegerField()),
                ("open_flags", models.PositiveIntegerField(default=0)),
                ("to_fix", models.PositiveIntegerField(default=0)),
                ("unchecked", models.PositiveIntegerField()),
                ("risk", models.FloatField(default=0)),
                ("failure", models.TextField(blank=True)),
                ("hold_note", models.TextField(blank=True)),
                ("signed_off_at", models.DateTimeField(null=True)),
                ("external_id", models.TextField()),
                ("title", models.TextField()),
                ("system", models.TextField(blank=True)),
                ("label", models.BooleanField(null=True)),
                ("fingerprint", models.CharField(max_length=32)),
                ("extra", models.JSONField(default=dict)),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="summaries",
                        to="corpus.batch",
                    ),
                ),
                (
                    "held_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="summaries",
                        to="accounts.project",
                    ),
                ),
                (
                    "signed_off_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "summaries",
            },
        ),
        migrations.AddField(
            model_name="sentence",
            name="summary",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sentences",
                to="corpus.summary",
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="summary",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="revisions",
                to="corpus.summary",
            ),
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    ("deleted_at", None), models.Q(("origin", "file"), _negated=True)
                ),
                fields=("project", "origin"),
                name="one_standing_batch_each",
            ),
        ),
        migrations.AddConstraint(
            model_name="placement",
            constraint=models.UniqueConstraint(
                fields=("revision", "position"), name="one_sentence_a_position"
            ),
        ),
        migrations.AddConstraint(
            model_name="placement",
            constraint=models.UniqueConstraint(
                fields=("sentence", "revision"), name="sentence_is_placed_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.UniqueConstraint(
                fields=("project", "sha256"), name="source_is_stored_once"
            ),
        ),
        migrations.AddIndex(
            model_name="summary",
            index=models.Index(fields=["project", "id"], name="summary_by_age"),
        ),
        migrations.AddIndex(
            model_name="summary",
            index=models.Index(fields=["project", "-risk", "id"], name="summary_by_risk"),
        ),
        migrations.AddIndex(
            model_name="summary",
            index=models.Index(fields=["project", "state", "-risk", "id"], name="summary_by_state"),
        ),
        migrations.AddIndex(
            model_name="summary",
            index=models.Index(fields=["project", "system"], name="summary_by_system"),
        ),
        migrations.AddConstraint(
            model_name="summary",
            constraint=models.UniqueConstraint(
                fields=("project", "fingerprint"), name="no_duplicate_summary"
            ),
        ),
        migrations.AddConstraint(
            model_name="summary",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("signed_off_at", None), ("signed_off_by", None)),
                    models.Q(
                        ("signed_off_at__isnull", False),
                        ("signed_off_by__isnull", False),
                        ("held_by", None),
                        ("open_flags", 0),
                        ("to_fix", 0),
                        ("unchecked", 0),
                    ),
                    _connector="OR",
                ),
                name="only_clear_summaries_are_signed_off",
            ),
        ),
        migrations.AddConstraint(
            model_name="sentence",
            constraint=models.UniqueConstraint(
                fields=("summary", "serial"), name="sentence_serial_is_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="sentence",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("score__isnull", False),
                        ("status", "checked"),
                        models.Q(("verdict", ""), _negated=True),
                    ),
                    models.Q(
                        models.Q(("status", "checked"), _negated=True),
                        ("score", None),
                        ("verdict", ""),
                    ),
                    _connector="OR",
                ),
                name="only_checked_sentences_have_a_verdict",
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(
                fields=("summary", "number"), name="revision_number_is_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("source__isnull", False), ("reference__isnull", False), _connector="OR"
                ),
                name="revision_has_a_comparison",
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.CheckConstraint(
                condition=models.Q(("text", ""), _negated=True), name="revision_has_text"
            ),
        ),
    ]
