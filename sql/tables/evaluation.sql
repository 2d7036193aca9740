-- The first four tables need expert labels, and are empty without them.

-- Counts per threshold, because a curve over the raw pairs would outlast a page's time limit.
CREATE TABLE threshold_counts (
    method TEXT NOT NULL,
    threshold DOUBLE NOT NULL,
    tp INTEGER NOT NULL,
    fp INTEGER NOT NULL,
    fn INTEGER NOT NULL
);

CREATE TABLE protocol_counts (
    method TEXT NOT NULL,
    protocol TEXT NOT NULL,
    threshold DOUBLE,
    tp INTEGER NOT NULL,
    fp INTEGER NOT NULL,
    fn INTEGER NOT NULL,
    f1_low DOUBLE NOT NULL,
    f1_high DOUBLE NOT NULL,
    PRIMARY KEY (method, protocol)
);

CREATE TABLE recall_levels (
    method TEXT NOT NULL,
    recall DOUBLE NOT NULL,
    "precision" DOUBLE NOT NULL,
    threshold DOUBLE NOT NULL,
    mean_score DOUBLE NOT NULL
);

CREATE TABLE average_precision (
    method TEXT PRIMARY KEY,
    average_precision DOUBLE NOT NULL
);

CREATE TABLE method_agreement (
    method_a TEXT NOT NULL,
    method_b TEXT NOT NULL,
    both_loan INTEGER NOT NULL,
    only_a INTEGER NOT NULL,
    only_b INTEGER NOT NULL
);

CREATE TABLE distance_summaries (
    measure TEXT NOT NULL,
    population TEXT NOT NULL,
    pairs BIGINT NOT NULL,
    mean DOUBLE NOT NULL,
    sd DOUBLE NOT NULL,
    minimum DOUBLE NOT NULL,
    first_quartile DOUBLE NOT NULL,
    median DOUBLE NOT NULL,
    third_quartile DOUBLE NOT NULL,
    maximum DOUBLE NOT NULL
);

CREATE TABLE distance_histograms (
    measure TEXT NOT NULL,
    population TEXT NOT NULL,
    bin_start DOUBLE NOT NULL,
    bin_end DOUBLE NOT NULL,
    pairs BIGINT NOT NULL,
    expert_loans INTEGER
);

CREATE TABLE distance_quantiles (
    measure TEXT NOT NULL,
    population TEXT NOT NULL,
    normal_quantile DOUBLE NOT NULL,
    distance DOUBLE NOT NULL
);

CREATE TABLE mixtures (
    measure TEXT NOT NULL,
    population TEXT NOT NULL,
    component INTEGER NOT NULL,
    weight DOUBLE NOT NULL,
    mean DOUBLE NOT NULL,
    sd DOUBLE NOT NULL
);

CREATE TABLE family_tests (
    measure TEXT PRIMARY KEY,
    same_mean DOUBLE NOT NULL,
    different_mean DOUBLE NOT NULL,
    t DOUBLE NOT NULL,
    p DOUBLE NOT NULL
);
