"""From sources to a clean wordlist, and from CLDF into DuckDB."""
