"""Durable background work. Job rows are the truth, and Celery messages only wake workers."""
