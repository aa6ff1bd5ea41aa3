from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import omissions as shapes
from apps.api.serializers.summaries import SummaryDetailSerializer
from apps.api.views.base import Endpoint, checked
from apps.api.views.summaries import in_full
from apps.core.errors import RefusedError
from apps.corpus.state import STATE_FIELDS
from apps.review import edits, omissions
from apps.review.left_out import LeftOut
from apps.review.omission_forms import AddForm, OmissionForm


class Omissions(Endpoint):
    @extend_schema(
        parameters=[shapes.OmissionQuerySerializer], responses=shapes.OmissionListSerializer
    )
    def get(self, request: Request, key: str) -> Response:
        """List what a summary leaves out: open points, suggestions by importance, and the rest.

        This starts the search for suggestions, unless that has been done.
        """
        revision = self.summary(key).current_revision()
        against = self.query(shapes.OmissionQuerySerializer).get("against", revision.against)
        if not getattr(revision, f"{against}_id"):
            raise RefusedError(f"This summary has no {against}.")
        return Response(shapes.OmissionListSerializer(LeftOut.request(revision, against)).data)

    @extend_schema(
        request=shapes.NewOmissionDecisionSerializer, responses=shapes.OmissionSerializer
    )
    def post(self, request: Request, key: str) -> Response:
        """`mark` a passage as mattering, `dismiss` a suggestion, or `waive` a mark with a note.

        `unmark` takes back your own mark, and `restore` your own waiver or dismissal.
        """
        summary = self.summary(key)
        body = self.body(shapes.NewOmissionDecisionSerializer) | {"seen": summary.revision_number}
        given = checked(OmissionForm(summary, body)).cleaned_data
        decide = omissions.ACTIONS[given["action"]]
        point = decide(summary, given["omission"], given["note"], by=self.user)
        return Response(shapes.OmissionSerializer(point).data)


class Sentences(Endpoint):
    @extend_schema(request=shapes.NewSentenceSerializer, responses=SummaryDetailSerializer)
    def post(self, request: Request, key: str) -> Response:
        """Add a sentence. That makes a new revision, which is checked."""
        summary, body = self.summary(key), self.body(shapes.NewSentenceSerializer)
        given = {**body, **body.get("omission", {}), "seen": body["revision"]}
        edits.add(summary, **checked(AddForm(summary, given)).arguments, by=self.user)
        summary.refresh_from_db(fields=STATE_FIELDS)
        return Response(in_full(summary))
