from django.apps import AppConfig
from django.db.models.signals import pre_delete


class ExchangeConfig(AppConfig):
    name = "apps.exchange"

    def ready(self) -> None:
        from apps.corpus.erasing import ON_ERASING, ON_ERASING_SOURCES
        from apps.exchange import copies, finishing
        from apps.jobs.endings import group_ended

        ON_ERASING.append(copies.remove_copies)
        ON_ERASING_SOURCES.append(copies.remove_copies_of_sources)
        group_ended.connect(finishing.announce)
        pre_delete.connect(copies.remove_files, sender="accounts.Project")
