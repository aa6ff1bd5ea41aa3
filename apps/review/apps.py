from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "apps.review"

    def ready(self) -> None:
        from apps.accounts.projects import ON_DEMOTION, ON_LEAVING
        from apps.review import assigning

        ON_LEAVING.append(assigning.take_back_from)
        ON_DEMOTION.append(assigning.take_back_unless_editor)
