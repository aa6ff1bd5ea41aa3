"""Running a site: backups, its status, its accounts and the audit trail."""
