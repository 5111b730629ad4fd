"""Private: a failing input becomes a small one."""
