from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    name = "apps.notifications"

    def ready(self) -> None:
        from apps.comments.threads import commented
        from apps.exchange.finishing import import_finished, run_finished
        from apps.notifications import events
        from apps.review.assigning import assigned

        commented.connect(events.on_comment)
        assigned.connect(events.on_assignment)
        run_finished.connect(events.on_run)
        import_finished.connect(events.on_import)
