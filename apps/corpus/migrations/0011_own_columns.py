from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0010_faulted_sentences"),
        # It reads the field by its earlier name.
        ("exchange", "0003_fill_in_earlier_imports"),
    ]

    operations = [migrations.RenameField("summary", "extra", "own_columns")]
