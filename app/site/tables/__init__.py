"""Datasette's own pages of tables and queries, made to answer truly and in names."""
