-- Distances and predictions. These tables can hold millions of rows, and DuckDB's keys would
-- triple the time to write them, so their uniqueness is enforced by indexes.sql.

CREATE TABLE pairs (
    word_a INTEGER NOT NULL,
    word_b INTEGER NOT NULL CHECK (word_a < word_b),
    cross_family INTEGER NOT NULL CHECK (cross_family IN (0, 1)),
    expert_loan INTEGER CHECK (expert_loan IN (0, 1)),
    alignment_a TEXT NOT NULL,
    alignment_b TEXT NOT NULL,
    similarity DOUBLE,
    pooled_similarity DOUBLE,
    chance DOUBLE
);

CREATE TABLE pair_distances (
    word_a INTEGER NOT NULL,
    word_b INTEGER NOT NULL,
    measure TEXT NOT NULL,
    distance DOUBLE NOT NULL
);

CREATE TABLE segment_costs (
    measure TEXT NOT NULL,
    segment_a TEXT NOT NULL,
    segment_b TEXT NOT NULL,
    cost DOUBLE NOT NULL
);

CREATE TABLE acoustic_stand_ins (
    sound TEXT PRIMARY KEY,
    stand_in TEXT
);

CREATE TABLE methods (
    name TEXT PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('distance', 'probability')),
    threshold DOUBLE NOT NULL,
    predicted_loans INTEGER NOT NULL
);

CREATE TABLE pair_predictions (
    word_a INTEGER NOT NULL,
    word_b INTEGER NOT NULL,
    method TEXT NOT NULL,
    score DOUBLE NOT NULL,
    is_loan INTEGER NOT NULL CHECK (is_loan IN (0, 1)),
    is_loan_held_out INTEGER CHECK (is_loan_held_out IN (0, 1))
);

CREATE TABLE etymons (
    id INTEGER PRIMARY KEY,
    concept_id TEXT NOT NULL REFERENCES concepts (id),
    origin TEXT NOT NULL,
    third_language_probability DOUBLE NOT NULL,
    method TEXT NOT NULL
);

CREATE TABLE etymon_families (
    etymon_id INTEGER NOT NULL REFERENCES etymons (id),
    family TEXT NOT NULL,
    share DOUBLE NOT NULL,
    sounds DOUBLE NOT NULL,
    origin_probability DOUBLE NOT NULL
);

CREATE TABLE form_predictions (
    form_id TEXT NOT NULL,
    probability DOUBLE NOT NULL CHECK (probability BETWEEN 0 AND 1),
    is_loan INTEGER NOT NULL CHECK (is_loan IN (0, 1)),
    direction TEXT NOT NULL,
    donor_family TEXT,
    source_form_id TEXT,
    etymon_id INTEGER,
    link_probability DOUBLE NOT NULL,
    foreign_sounds DOUBLE NOT NULL
);

CREATE TABLE word_alignments (
    word_id INTEGER NOT NULL,
    word_group INTEGER NOT NULL,
    alignment TEXT NOT NULL
);

CREATE TABLE concept_distances (
    measure TEXT NOT NULL,
    concept_id TEXT NOT NULL,
    family_a TEXT NOT NULL,
    family_b TEXT NOT NULL,
    distance DOUBLE NOT NULL,
    is_loan INTEGER NOT NULL CHECK (is_loan IN (0, 1))
);
