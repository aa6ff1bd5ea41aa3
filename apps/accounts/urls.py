from allauth.account.views import reauthenticate
from allauth.socialaccount.providers.openid_connect.views import callback
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from apps.accounts.views import joining, members, projects, signin, tokens

urlpatterns = [
    path("", projects.home, name="home"),
    path("sign-in/", signin.SignIn.as_view(), name="sign-in"),
    # django-allauth looks for these by its own names.
    path("sign-in/", signin.SignIn.as_view(), name="account_login"),
    path("sign-in/<slug:provider_id>/", signin.single_sign_on, name="openid_connect_login"),
    path("sign-in/<slug:provider_id>/callback/", callback, name="openid_connect_callback"),
    path("confirm/", reauthenticate, name="account_reauthenticate"),
    path("second-factor/", include("allauth.mfa.urls")),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", signin.ChangePassword.as_view(), name="password"),
    path("reset/<slug:uidb64>/<slug:token>/", signin.ResetPassword.as_view(), name="reset"),
    path("tokens/", tokens.token_list, name="tokens"),
    path("tokens/<slug:key>/revoke/", tokens.revoke, name="revoke-token"),
    path("tokens/<slug:key>/resume/", tokens.resume, name="resume-token"),
    path("setup/<slug:token>/", signin.setup, name="setup"),
    path("join/<slug:token>/", joining.join, name="join"),
    path("projects/", projects.project_list, name="projects"),
    path("projects/<slug:key>/settings/", projects.project_settings, name="project-settings"),
    path("projects/<slug:key>/rules/", projects.set_rules, name="set-rules"),
    path("projects/<slug:key>/members/", members.member_list, name="members"),
    path("projects/<slug:key>/members/<slug:member_key>/role/", members.set_role, name="set-role"),
    path(
        "projects/<slug:key>/members/<slug:member_key>/remove/",
        members.remove_member,
        name="remove-member",
    ),
    path(
        "projects/<slug:key>/invitations/<slug:invitation_key>/revoke/",
        members.revoke_invitation,
        name="revoke-invitation",
    ),
]
