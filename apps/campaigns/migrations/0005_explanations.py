from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0004_omission_answers")]

    operations = [migrations.RenameField("item", "lessons", "explanations")]
