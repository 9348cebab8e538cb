"""The site on a phone: installing it, the offline page, and notifications by Web Push."""
