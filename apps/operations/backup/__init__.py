"""Backups that either database can write and read, in this release and every later one."""
