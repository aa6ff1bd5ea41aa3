from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "apps.webhooks"

    def ready(self) -> None:
        from apps.exchange.finishing import check_finished, run_finished
        from apps.review.signoff import signed_off
        from apps.webhooks import events

        check_finished.connect(events.on_check)
        run_finished.connect(events.on_run)
        signed_off.connect(events.on_sign_off)
