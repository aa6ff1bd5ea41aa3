"""axe-core, in the light and the dark theme."""

from axe_playwright_python.sync_playwright import Axe

RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def faults(page):
    found = []
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        result = Axe().run(page, options={"runOnly": RULES, "resultTypes": ["violations"]})
        found += [
            f"{page.title()} ({theme}): {fault['id']} at {node['target']}"
            for fault in result.response["violations"]
            for node in fault["nodes"]
        ]
    return found
