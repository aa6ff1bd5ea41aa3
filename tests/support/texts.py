"""Texts whose verdicts are plain enough for any checker."""

import json

SOURCE = (
    "The harbour ferry returned on Saturday. The operator sold 620 tickets.\n\n"
    "🚲🚲 Tolls rise to 4 euros in May. Dogs travel free."
)
BACKED = "The harbour ferry returned on Saturday."
ALSO_BACKED = "Dogs travel free."
INVENTED = "A volcano destroyed the airport."
ALSO_INVENTED = "Penguins elected a mayor."
SUMMARY = f"{BACKED} {INVENTED} {ALSO_BACKED}"


def row(**fields):
    return {"source": SOURCE, "summary": SUMMARY} | fields


def jsonl(*rows):
    return "".join(json.dumps(each) + "\n" for each in rows).encode()
