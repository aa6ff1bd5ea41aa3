"""The REST API. It calls the same actions as the pages, through the same doors."""
