-- The dataset, as loaded from CLDF. metadata.json describes every table and column.
-- SQLite has no booleans, so they are the integers 0 and 1 in both databases.

CREATE TABLE about (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE varieties (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    language TEXT NOT NULL,
    family TEXT,
    analysis_group TEXT,
    site TEXT,
    country TEXT,
    glottocode TEXT,
    latitude DOUBLE CHECK (latitude BETWEEN -90 AND 90),
    longitude DOUBLE CHECK (longitude BETWEEN -180 AND 180)
);

CREATE TABLE concepts (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    concepticon_id TEXT,
    concepticon_gloss TEXT,
    swadesh100 INTEGER CHECK (swadesh100 IN (0, 1)),
    swadesh200 INTEGER CHECK (swadesh200 IN (0, 1))
);

CREATE TABLE words (
    id INTEGER PRIMARY KEY,
    concept_id TEXT NOT NULL REFERENCES concepts (id),
    family TEXT,
    form TEXT NOT NULL,
    segments TEXT NOT NULL,
    plain TEXT NOT NULL
);

CREATE TABLE forms (
    id TEXT PRIMARY KEY,
    variety_id TEXT NOT NULL REFERENCES varieties (id),
    concept_id TEXT NOT NULL REFERENCES concepts (id),
    word_id INTEGER NOT NULL REFERENCES words (id),
    value TEXT NOT NULL,
    form TEXT NOT NULL,
    segments TEXT NOT NULL,
    comment TEXT,
    source TEXT,
    loan INTEGER CHECK (loan IN (0, 1)),
    origin TEXT
);

CREATE TABLE cognate_sets (
    id TEXT PRIMARY KEY
);

CREATE TABLE cognates (
    id TEXT PRIMARY KEY,
    form_id TEXT NOT NULL REFERENCES forms (id),
    cognate_set TEXT NOT NULL REFERENCES cognate_sets (id)
);

CREATE TABLE borrowings (
    id TEXT PRIMARY KEY,
    form_id TEXT NOT NULL REFERENCES forms (id),
    source_form_id TEXT REFERENCES forms (id),
    origin TEXT,
    xenolog_set TEXT,
    comment TEXT
);

CREATE TABLE pair_labels (
    id INTEGER PRIMARY KEY,
    form_a TEXT NOT NULL REFERENCES forms (id),
    form_b TEXT NOT NULL REFERENCES forms (id),
    is_loan INTEGER NOT NULL CHECK (is_loan IN (0, 1))
);

CREATE TABLE problems (
    id INTEGER PRIMARY KEY,
    location TEXT,
    value TEXT,
    message TEXT,
    kind TEXT
);
