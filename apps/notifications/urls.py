from django.urls import path

from apps.notifications import views

urlpatterns = [
    path("inbox/", views.inbox_page, name="inbox"),
    path("inbox/mail/", views.set_mail, name="set-mail"),
    path("inbox/<slug:key>/", views.open_notification, name="open-notification"),
    path("forgot-password/", views.forgot_password, name="forgot-password"),
]
