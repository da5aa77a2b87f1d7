"""Excerpts: what was decided in a project, saved on purpose and kept in its folder."""
