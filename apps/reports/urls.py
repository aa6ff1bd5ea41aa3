from django.urls import path

from apps.reports import views

urlpatterns = [
    path("projects/<slug:key>/", views.project_home, name="project"),
    path("projects/<slug:key>/charts/", views.flag_charts, name="charts"),
]
