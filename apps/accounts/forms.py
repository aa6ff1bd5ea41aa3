from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.password_validation import validate_password
from django.core.validators import EmailValidator

from apps.accounts import passwords
from apps.accounts.models import Role, User
from apps.core.forms import TextField

_PASSWORD_HELP = "At least 8 characters, and not a common password."  # noqa: S105


class SignInForm(AuthenticationForm):
    username = forms.EmailField(
        label="Email",
        widget=forms.EmailInput(attrs={"autofocus": True, "autocomplete": "username"}),
    )
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That email and password do not match an account.",
    }

    def clean_username(self) -> str:
        # The throttle counts by this value, so another letter case must not start a new count.
        return str(self.cleaned_data["username"]).lower()


class NewAccountForm(forms.Form):
    email = forms.EmailField(
        widget=forms.EmailInput(attrs={"autofocus": True, "autocomplete": "username"})
    )
    password = forms.CharField(
        strip=False,
        help_text=_PASSWORD_HELP,
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )
    password_again = forms.CharField(
        strip=False, widget=forms.PasswordInput(attrs={"autocomplete": "new-password"})
    )

    def clean_password_again(self) -> None:
        if self.cleaned_data["password_again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")


def _new_password_field() -> forms.CharField:
    return forms.CharField(
        label="New password",
        strip=False,
        help_text=_PASSWORD_HELP,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )


class PasswordForm(PasswordChangeForm):
    new_password1 = _new_password_field()

    def save(self, commit: bool = True) -> User:
        user: User = self.user
        passwords.change(user, self.cleaned_data["new_password1"])
        return user


class ResetForm(SetPasswordForm):  # type: ignore[type-arg]
    new_password1 = _new_password_field()

    def save(self, commit: bool = True) -> User:
        user: User = self.user
        passwords.reset(user, self.cleaned_data["new_password1"])
        return user


class EmailForm(forms.Form):
    email = forms.EmailField(
        widget=forms.EmailInput(attrs={"autofocus": True, "autocomplete": "username"})
    )

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()


class RulesForm(forms.Form):
    needs_second_person = forms.BooleanField(
        label="A second person signs off",
        required=False,
        help_text="Whoever judged or changed a summary cannot finish its sign-off alone.",
    )
    only_owners_export = forms.BooleanField(
        label="Only owners export",
        required=False,
        help_text="Others still read summaries, and download them one at a time.",
    )


class ProjectForm(forms.Form):
    name = TextField(label="Project name", max_length=100)


class TokenForm(forms.Form):
    name = TextField(label="What is it for?", max_length=100)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role, initial=Role.EDITOR)


class AddressOrDomainField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            label="Only for",
            required=False,
            max_length=254,
            help_text="An email address, or a domain such as example.com. Empty lets anyone in.",
        )

    def clean(self, value: object) -> str:
        given: str = super().clean(value).lower().removeprefix("@")
        if given:
            check = EmailValidator("Give an email address, or a domain such as example.com.")
            check(given if "@" in given else f"someone@{given}")
        return given


class InvitationForm(RoleForm):
    only_for = AddressOrDomainField()
    places = forms.IntegerField(
        label="People who may use it", min_value=1, max_value=500, initial=1
    )
