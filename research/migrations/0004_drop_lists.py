from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("research", "0003_fill_relations")]

    operations = [
        migrations.RemoveField("project", name)
        for name in ("skills", "secondary_skills", "participants", "prerequisites")
    ]
