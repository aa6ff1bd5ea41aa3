from functools import cached_property
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from apps.core.models import Keyed


class UserManager(BaseUserManager["User"]):
    def people(self) -> models.QuerySet["User"]:
        return self.filter(is_placeholder=False)

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.people().get(email=(username or "").lower())

    def create_superuser(self, email: str, password: str | None = None) -> "User":
        """Lets Django's `createsuperuser` make an admin."""
        user = self.model(email=email.lower(), is_admin=True)
        user.set_password(password)
        user.save()
        return user


class User(Keyed, AbstractBaseUser):
    email = models.EmailField(
        unique=True, error_messages={"unique": "There is already an account with this email."}
    )
    is_active = models.BooleanField(default=True)
    #: An admin enters every project as an owner.
    is_admin = models.BooleanField(default=False)
    #: Marks the account that the one-time link made.
    claimed_site = models.BooleanField(default=False, editable=False)
    #: Stands for someone whom an imported file names as a judge, or whose account was erased.
    #: It can never sign in.
    is_placeholder = models.BooleanField(default=False, editable=False)
    #: Whether what comes to their inbox is also mailed.
    wants_mail = models.BooleanField(default=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["claimed_site"],
                condition=Q(claimed_site=True),
                name="site_is_claimed_once",
                violation_error_message="This site already has its first account.",
            ),
            models.CheckConstraint(
                condition=Q(is_placeholder=False) | Q(is_active=False, is_admin=False),
                name="placeholders_never_sign_in",
            ),
        ]

    @cached_property
    def has_colleagues(self) -> bool:
        """Until they have, the pages leave out what is only of use to a team."""
        return User.objects.people().exclude(pk=self.pk).exists()


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"

    def covers(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)

    @property
    def with_article(self) -> str:
        return f"{'a' if self is Role.VIEWER else 'an'} {self}"


class Project(Keyed):
    name = models.CharField(max_length=100)
    #: The code of the language to expect of a text that does not show its own.
    language = models.CharField(max_length=8, blank=True)
    #: Whether a summary is signed off only once two people have had a part in it.
    needs_second_person = models.BooleanField(default=False)
    only_owners_export = models.BooleanField(default=False)
    #: Summaries are deleted this many days after they were added. None keeps them.
    retention_days = models.PositiveIntegerField(null=True, blank=True)
    is_example = models.BooleanField(default=False)
    #: Set when deletion begins, which hides the project while its rows are removed.
    deleted_at = models.DateTimeField(null=True, editable=False)

    #: Whoever asked for this project through `access`, and their role. Unset until then.
    viewer: User | None
    role: Role

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                condition=Q(deleted_at=None),
                name="project_name_is_unique",
                violation_error_message="There is already a project with this name.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.key])

    @cached_property
    def is_team(self) -> bool:
        """An admin who looks into someone's project without being a member makes a second."""
        viewer = vars(self).get("viewer")
        people = {*self.memberships.values_list("user", flat=True)[:2], viewer and viewer.pk}
        return len(people - {None}) > 1

    @property
    def may_view(self) -> bool:
        return self.role.covers(Role.VIEWER)

    @property
    def role_to_export(self) -> Role:
        return Role.OWNER if self.only_owners_export else Role.VIEWER

    @property
    def may_export(self) -> bool:
        return self.role.covers(self.role_to_export)

    @property
    def may_edit(self) -> bool:
        return self.role.covers(Role.EDITOR)

    @property
    def may_manage(self) -> bool:
        return self.role.covers(Role.OWNER)


class Membership(Keyed):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role.choices)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="one_membership_each"),
            models.CheckConstraint(condition=Q(role__in=Role.values), name="role_is_known"),
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> "InvitationQuerySet":
        return self.filter(
            expires_at__gt=timezone.now(), taken__lt=F("places"), project__deleted_at=None
        )


class Invitation(Keyed):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=16, choices=Role.choices)
    token_hash = models.CharField(max_length=64, unique=True)
    places = models.PositiveSmallIntegerField(default=1)
    taken = models.PositiveSmallIntegerField(default=0)
    #: The one address, or the domain, that may use it. Empty for anyone.
    only_for = models.CharField(max_length=254, blank=True)
    expires_at = models.DateTimeField()
    created_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    used_by = models.ManyToManyField(User, related_name="+")

    objects = InvitationQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(taken__lte=F("places")), name="invitation_has_room")
        ]

    def __str__(self) -> str:
        return f"Invitation as {self.role}"

    @property
    def is_for_domain(self) -> bool:
        return bool(self.only_for) and "@" not in self.only_for

    @property
    def offered_role(self) -> Role:
        return Role(self.role)

    def admits(self, email: str) -> bool:
        return self.only_for in ("", email.lower(), email.lower().rpartition("@")[2])


class Token(Keyed):
    """Lets a program act as its owner through the API."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    secret_hash = models.CharField(max_length=64, unique=True)
    last_used_at = models.DateTimeField(null=True)
    #: Set by a restore that cannot tell whether the token was revoked after the backup.
    is_suspended = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class AuditEntry(models.Model):
    """Who did what. It names its target by key, so that it outlives the target."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="audit_trail")
    #: None for the command line and for background work.
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=64)
    target = models.CharField(max_length=17, db_index=True)
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["project", "actor", "action"], name="audit_by_actor")]

    def __str__(self) -> str:
        return f"{self.action} {self.target}"
