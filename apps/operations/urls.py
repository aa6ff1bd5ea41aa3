from django.urls import include, path

from apps.operations.views import accounts, retention, status, trail

admin_patterns = [
    path("", status.status, name="site-status"),
    path("jobs/<int:number>/retry/", status.retry, name="retry-jobs"),
    path("accounts/", accounts.account_list, name="accounts"),
    path("accounts/<slug:key>/deactivate/", accounts.deactivate, name="deactivate"),
    path("accounts/<slug:key>/reactivate/", accounts.reactivate, name="reactivate"),
    path("accounts/<slug:key>/reset/", accounts.issue_reset, name="issue-reset"),
    path("accounts/<slug:key>/erase/", accounts.erase, name="erase-account"),
    path(
        "accounts/<slug:key>/second-factor/",
        accounts.remove_second_factor,
        name="remove-second-factor",
    ),
    path("audit/", trail.site_trail, name="site-audit-trail"),
]

urlpatterns = [
    path("admin/", include(admin_patterns)),
    path("projects/<slug:key>/retention/", retention.retention_settings, name="retention"),
    path("projects/<slug:key>/audit/", trail.project_trail, name="audit-trail"),
]
