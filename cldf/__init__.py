"""The dataset: its schema, and reading and writing it as CLDF."""
