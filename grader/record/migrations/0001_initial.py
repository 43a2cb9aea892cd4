import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import grader.record.fields
import grader.record.models.course


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField(unique=True)),
                ("name", models.TextField()),
                ("config", models.TextField()),
                ("roster", models.TextField()),
                ("files", grader.record.fields.JSONText(default=list)),
                ("is_closed", models.BooleanField(default=False)),
                ("state", models.TextField(default=grader.record.models.course.new_token)),
            ],
        ),
        migrations.CreateModel(
            name="Carried",
            fields=[
                ("assignment", models.TextField(primary_key=True, serialize=False)),
                ("rows", grader.record.fields.JSONText()),
            ],
        ),
        migrations.CreateModel(
            name="Course",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deployment", models.TextField()),
                ("context", models.TextField()),
                ("title", models.TextField()),
                ("instructor", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Instructor",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("password", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Scheme",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("parts", grader.record.fields.JSONText()),
            ],
        ),
        migrations.CreateModel(
            name="Secret",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("value", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("expires", models.DateTimeField(db_index=True)),
                ("count", models.IntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Connection",
            fields=[
                ("assignment", models.TextField(primary_key=True, serialize=False)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.course"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draw",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("problem", models.TextField()),
                ("recipe", grader.record.fields.JSONText()),
                ("when", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.assignment"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("student_id", models.TextField()),
                ("listed_as", models.TextField(default="")),
                ("aliases", grader.record.fields.JSONText(default=list)),
                ("is_listed", models.BooleanField(default=False)),
                ("is_added", models.BooleanField(default=False)),
                ("first_revision", models.IntegerField(default=0)),
                ("draft", grader.record.fields.JSONText(default=dict)),
                ("page_key", models.TextField(default=grader.record.models.course.new_token)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.assignment"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("answers", grader.record.fields.JSONText()),
                ("details", grader.record.fields.JSONText()),
                ("arrived", models.DateTimeField()),
                (
                    "enrolment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="record.enrolment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Adjustment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.TextField()),
                ("part", models.TextField(default="")),
                ("value", grader.record.fields.JSONText()),
                ("out_of", models.FloatField(null=True)),
                ("typed", grader.record.fields.JSONText(default="")),
                ("author", models.TextField()),
                ("when", models.DateTimeField(default=django.utils.timezone.now)),
                ("source", models.TextField(default="")),
                ("as_written", models.TextField(default="")),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "attempt",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="record.attempt"
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.enrolment"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Finish",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digests", grader.record.fields.JSONText()),
                ("when", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.attempt"
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.enrolment"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("name", grader.record.fields.JSONText()),
                ("content", models.BinaryField()),
                ("digest", models.TextField()),
                ("summary", grader.record.fields.JSONText()),
                ("notes", grader.record.fields.JSONText(default=list)),
                ("author", models.TextField()),
                ("when", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.assignment"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="attempt",
            name="source",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, to="record.import"
            ),
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("problem", models.TextField()),
                ("key", models.TextField()),
                ("marker", models.TextField()),
                ("judgement", models.TextField()),
                ("when", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.enrolment"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ids", grader.record.fields.JSONText()),
                ("name", models.TextField(default="")),
                ("email", models.TextField(default="")),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="record.person"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "token",
                    models.TextField(
                        default=grader.record.models.course.new_token,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.person"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("import_number", models.IntegerField(null=True)),
                ("text", grader.record.fields.JSONText()),
                ("author", models.TextField()),
                ("when", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "assignment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="record.assignment",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="record.person"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="enrolment",
            name="person",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to="record.person"
            ),
        ),
        migrations.CreateModel(
            name="Platform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("issuer", models.TextField()),
                ("client_id", models.TextField()),
                ("deployments", models.TextField()),
                ("auth_url", models.TextField()),
                ("token_url", models.TextField()),
                ("keys_url", models.TextField()),
                ("token_audience", models.TextField(default="")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("issuer"), models.F("client_id"), name="lti_registration"
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="course",
            name="platform",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to="record.platform"
            ),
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
                ("number", models.IntegerField()),
                ("contents", models.TextField()),
                ("when", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.assignment"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="attempt",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to="record.revision"
            ),
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("assignment", models.TextField()),
                ("issuer", models.TextField()),
                ("subject", models.TextField()),
                ("basis", models.TextField(default="roster")),
                ("doubt", models.TextField(default="")),
                ("name", models.TextField(default="")),
                ("email", models.TextField(default="")),
                ("number", models.TextField(default="")),
                ("username", models.TextField(default="")),
                (
                    "enrolment",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="record.enrolment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("link", models.TextField()),
                ("line_item", models.TextField()),
                ("points", models.FloatField(null=True)),
                ("max_points", models.FloatField(default=1)),
                ("is_withheld", models.BooleanField(default=False)),
                ("is_sent", models.BooleanField(default=True)),
                ("tried", models.DateTimeField(null=True)),
                ("next_try", models.DateTimeField(default=django.utils.timezone.now)),
                ("failures", models.IntegerField(default=0)),
                ("fault", models.TextField(default="")),
                (
                    "connection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.connection"
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="record.seat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("status", models.TextField()),
                ("points", models.FloatField(null=True)),
                ("max_points", models.FloatField()),
                ("penalty", models.FloatField()),
                ("adjusted", models.FloatField()),
                ("cells", models.BinaryField()),
                ("reason", models.TextField(default="")),
                ("when", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.enrolment"
                    ),
                ),
                (
                    "scheme",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="record.scheme",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Variant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seeded_as", models.TextField()),
                ("digest", models.TextField()),
                ("table", grader.record.fields.JSONText()),
                (
                    "draw",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="record.draw"
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="record.enrolment",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="enrolment",
            constraint=models.UniqueConstraint(
                models.F("assignment"), models.F("person"), name="one_enrolment_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="course",
            constraint=models.UniqueConstraint(
                models.F("platform"), models.F("deployment"), models.F("context"), name="lti_course"
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                models.F("assignment"), models.F("issuer"), models.F("subject"), name="lti_seat"
            ),
        ),
        migrations.AddConstraint(
            model_name="score",
            constraint=models.UniqueConstraint(
                models.F("seat"), models.F("link"), name="lti_score"
            ),
        ),
    ]
