from django.urls import path

from apps.comments import views

urlpatterns = [
    path("summaries/<slug:key>/threads/", views.thread_list, name="threads"),
    path("summaries/<slug:key>/threads/new/", views.start, name="start-thread"),
    path("threads/<slug:key>/reply/", views.reply, name="reply"),
    path("threads/<slug:key>/resolve/", views.resolve, name="resolve-thread"),
    path("comments/<slug:key>/delete/", views.delete, name="delete-comment"),
]
