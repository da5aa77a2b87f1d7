"""All that is particular to DSH's logs. The seam is `find_logs` and `read_log`."""
