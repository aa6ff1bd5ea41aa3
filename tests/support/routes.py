from django.urls import URLResolver


def route_names(patterns):
    return [
        name
        for each in patterns
        for name in (
            route_names(each.url_patterns) if isinstance(each, URLResolver) else [each.name]
        )
    ]
