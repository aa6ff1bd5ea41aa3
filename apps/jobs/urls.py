from django.urls import path

from apps.jobs import views

urlpatterns = [path("projects/<slug:key>/activity/", views.activity, name="activity")]
