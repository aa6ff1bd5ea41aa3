"""What every app shares: base models, middleware, paging and template helpers."""
