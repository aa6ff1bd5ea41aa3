"""Django's settings. docs/settings.md lists the environment variables that change them."""

import gc
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from django.http.request import split_domain_port

from faithreview import environment
from faithreview.engine.files import limits
from faithreview.engine.models.pins import DEFAULT_SUMMARISER

# Queries and imports make many short-lived objects, and Python looks for cycles after every 700.
gc.set_threshold(20_000)

HOME = environment.home()
SITE_URL = environment.site_url()
_HTTPS = SITE_URL.startswith("https:")
environment.check_inference()
environment.check_llms()

# A wheel keeps templates and static files inside the package, and a checkout beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DEBUG = environment.debug(public=_HTTPS)
ROOT_URLCONF = "faithreview.urls"
WSGI_APPLICATION = "faithreview.wsgi.application"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "apps.core",
    "apps.accounts",
    "apps.jobs",
    "apps.corpus",
    "apps.scoring",
    "apps.review",
    "apps.comments",
    "apps.campaigns",
    "apps.generation",
    "apps.learning",
    "apps.exchange",
    "apps.reports",
    "apps.notifications",
    "apps.webhooks",
    "apps.operations",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "apps.core.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "apps.core.middleware.SignInRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "axes.middleware.AxesMiddleware",
]

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "apps.notifications.views.unread_count",
            ],
            "builtins": [
                "apps.core.templatetags.ui",
                "django.contrib.humanize.templatetags.humanize",
            ],
        },
    }
]
FORM_RENDERER = "apps.core.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
# Files are served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

# Data

DATABASES = {"default": environment.database(HOME)}
SECRET_KEY = environment.secret_key(HOME)
REDIS_URL = environment.redis_url()
CACHES = {"default": environment.cache(REDIS_URL, SECRET_KEY)}
START_TIMEOUT = environment.number("FAITHREVIEW_START_TIMEOUT", 60, least=0)
BACKUP_BEFORE_MIGRATING = environment.choice("FAITHREVIEW_BACKUP_BEFORE_MIGRATING", "1", "0") == "1"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# A form sends each character as up to four percent-encoded bytes.
DATA_UPLOAD_MAX_MEMORY_SIZE = 12 * (limits.SOURCE_LENGTH + limits.SUMMARY_LENGTH)

# Security

ALLOWED_HOSTS = [
    split_domain_port(urlsplit(SITE_URL).netloc)[0],
    *("localhost", "127.0.0.1", "[::1]"),
    *environment.text("FAITHREVIEW_ALLOWED_HOSTS").replace(",", " ").split(),
]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = _HTTPS
# Cookies ignore ports, so Django's names would clash with any other Django site on this machine.
CSRF_COOKIE_NAME = "faithreview_csrf"
SESSION_COOKIE_NAME = "faithreview_session"

# `serve` speaks no TLS, so an https address means that a proxy stands in front.
PROXIES = environment.number("FAITHREVIEW_PROXIES", int(_HTTPS), least=0)
SECURE_HSTS_SECONDS = int(timedelta(days=180).total_seconds()) if _HTTPS else 0
# The address of an invitation page is a secret, and proxies log the referrer of its stylesheet.
SECURE_REFERRER_POLICY = "strict-origin"
SILENCED_SYSTEM_CHECKS = [
    # The proxy redirects to HTTPS. What arrives here is plain HTTP, as are the health checks.
    "security.W008",
    # HSTS for subdomains, and its preloading, bind sites that are not ours to speak for.
    "security.W005",
    "security.W021",
]

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
    {"NAME": "apps.accounts.passwords.RevokingValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"

# Lock one account at one address for a while. axes would lock a whole office for good.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_USERNAME_FORM_FIELD = "username"

# django-allauth adds single sign-on and the second factor. Accounts are made by our own pages.
ACCOUNT_ADAPTER = "apps.accounts.adapters.AccountAdapter"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
MFA_TOTP_ISSUER = "faithreview"
# A code that is typed as its half minute ends still counts.
MFA_TOTP_TOLERANCE = 1
IDENTITY_PROVIDER = environment.identity_provider()
#: Anyone whom the provider knows by an address in one of these gets an account, with no project.
OIDC_DOMAINS = [each.lower() for each in environment.names("FAITHREVIEW_OIDC_DOMAINS")]
SOCIALACCOUNT_ADAPTER = "apps.accounts.adapters.SingleSignOnAdapter"
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": list(filter(None, [IDENTITY_PROVIDER]))}}
# The pages' `form-action 'self'` would stop a form that is redirected to the provider.
SOCIALACCOUNT_LOGIN_ON_GET = True

# Mail

globals().update(environment.mail())
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = environment.text("FAITHREVIEW_MAIL_FROM", f"faithreview@{ALLOWED_HOSTS[0]}")

# API

API_RATE = environment.number("FAITHREVIEW_API_RATE", 1200)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["apps.api.authentication.TokenAuthentication"],
    # DRF's views pass the sign-in middleware by, so this is what keeps visitors out.
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["apps.api.authentication.RateLimit"],
    "DEFAULT_PARSER_CLASSES": ["apps.api.parsing.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "apps.api.parsing.AlwaysJson",
    "DEFAULT_PAGINATION_CLASS": "apps.api.paging.CursorPaging",
    "DEFAULT_SCHEMA_CLASS": "apps.api.schema.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "apps.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "faithreview",
    "DESCRIPTION": "Make a token under your account's menu, and give it under Authorize.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,
    # Enumerations stay where they are used, so that adding a value renames nothing.
    "POSTPROCESSING_HOOKS": ["apps.api.schema.add_errors"],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
}

# Generation

#: The only local models that the site's users can have it download and run as a summariser.
SUMMARISERS = [
    name
    for name in environment.names("FAITHREVIEW_SUMMARISERS", DEFAULT_SUMMARISER)
    if name != "none"
]

# Jobs

JOB_DEADLINE = timedelta(seconds=environment.number("FAITHREVIEW_JOB_DEADLINE", 300))

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 2, "socket_timeout": 10} if REDIS_URL else {"polling_interval": 0.1}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

# Logs

_LOG_LEVEL = environment.choice("FAITHREVIEW_LOG_LEVEL", "info", "debug", "warning", "error")
_LOG_FORMAT = "unguarded" if DEBUG else environment.log_format()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"class": "faithreview.logs.JsonFormatter"},
        "text": {"class": "faithreview.logs.TextFormatter"},
        "unguarded": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "ERROR" if _LOG_LEVEL == "error" else "WARNING"},
    "loggers": {
        "apps": {"level": _LOG_LEVEL.upper()},
        "django": {"handlers": [], "level": "WARNING"},
        # These warn of everyday things: a wrong address, a wrong password, a busy moment.
        "django.request": {"level": "ERROR"},
        "axes": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
