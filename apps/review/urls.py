from django.urls import URLPattern, URLResolver, include, path

from apps.review.views import assigning, desk, diff, editing, omissions, scores, screen

sentence_patterns = [
    path("judge/", screen.judge, name="judge"),
    path("fix/", editing.fix, name="fix"),
    path("merge/", editing.merge, name="merge"),
    path("split/", editing.split, name="split"),
    path("claim/", editing.claim, name="claim"),
]

summary_patterns: list[URLPattern | URLResolver] = [
    path("", screen.review, name="review"),
    path("poll/", screen.poll, name="poll"),
    path("history/", screen.history_tab, name="history"),
    path("diff/", diff.diff_tab, name="diff"),
    path("diff/rows/", diff.diff_rows, name="diff-rows"),
    path("omissions/", omissions.decide, name="decide-omission"),
    path("omissions/search/", omissions.search_again, name="search-omissions"),
    path("scores/", scores.scores_tab, name="scores"),
    path("claims/", scores.source_claims, name="source-claims"),
    path("proof/", screen.proof, name="proof"),
    path("sign-off/", desk.sign_off, name="sign-off"),
    path("assign/", assigning.assign_one, name="assign"),
    path("hold/", desk.hold, name="hold"),
    path("release/", desk.release, name="release"),
    path("check/", editing.recheck, name="recheck"),
    path("source/", editing.replace_source, name="replace-source"),
    path("revisions/<int:number>/restore/", editing.restore, name="restore"),
    path("sentences/", editing.add, name="add-sentence"),
    path("sentences/<int:serial>/", include(sentence_patterns)),
]

urlpatterns = [
    path("projects/<slug:key>/summaries/", desk.summary_list, name="summaries"),
    path("projects/<slug:key>/assign/", assigning.assign_filtered, name="assign-filtered"),
    path("projects/<slug:key>/work/", assigning.my_work, name="my-work"),
    path("projects/<slug:key>/queue/", desk.next_in_queue, name="queue"),
    path("summaries/<slug:key>/", include(summary_patterns)),
]
