"""Counters: the only place where rows are drawn one by one."""
