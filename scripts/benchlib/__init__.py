"""Reads and presents the results of tunefft-bench, for scripts/compare and scripts/report."""
