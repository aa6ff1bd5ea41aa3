from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("generation", "0001_initial")]

    operations = [migrations.RenameField("sourcerow", "extra", "own_columns")]
