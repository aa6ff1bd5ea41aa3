"""Gives one summary back in the form in which it came."""

from http import HTTPStatus
from io import BytesIO

from django.http import FileResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.accounts.access import Request
from apps.accounts.models import Role
from apps.core.errors import RefusedError
from apps.corpus.access import summary_for
from apps.exchange import originals
from apps.exchange.models import Original


@require_safe
def download_summary(request: Request, key: str) -> HttpResponseBase:
    summary, refusal = summary_for(request.user, key, Role.VIEWER), ""
    if (form := request.GET.get("form")) in originals.Form.values:
        try:
            file = originals.download(summary, originals.Form(form))
        except RefusedError as error:
            refusal = str(error)
        else:
            return attachment_of(file)
    context = {
        "project": summary.project,
        "summary": summary,
        "forms": originals.forms_of(summary),
        "was_too_large": Original.objects.filter(summary=summary, content=b"").exists(),
        "largest": originals.LARGEST,
        "refusal": refusal,
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if refusal else HTTPStatus.OK
    return render(request, "exchange/download.html", context, status=status)


def attachment_of(file: originals.Download) -> FileResponse:
    # The name is the user's, so the type is never guessed from it.
    kind = "application/octet-stream"
    return FileResponse(
        BytesIO(file.content), as_attachment=True, filename=file.name, content_type=kind
    )
