-- A classification is named by its measure, its concept set and its level: variety or site.

CREATE TABLE variety_distances (
    measure TEXT NOT NULL,
    concept_set TEXT NOT NULL,
    variety_a TEXT NOT NULL,
    variety_b TEXT NOT NULL,
    distance DOUBLE,
    shared_concepts INTEGER NOT NULL
);

CREATE TABLE site_distances (
    measure TEXT NOT NULL,
    concept_set TEXT NOT NULL,
    site_a TEXT NOT NULL,
    site_b TEXT NOT NULL,
    distance DOUBLE,
    shared_concepts INTEGER NOT NULL
);

CREATE TABLE classifications (
    measure TEXT NOT NULL,
    concept_set TEXT NOT NULL,
    level TEXT NOT NULL,
    units INTEGER NOT NULL,
    concepts INTEGER NOT NULL,
    missing_pairs INTEGER NOT NULL,
    alpha DOUBLE,
    fit_2d DOUBLE,
    fit_3d DOUBLE,
    cophenetic DOUBLE,
    clusters INTEGER NOT NULL
);

CREATE TABLE positions (
    measure TEXT NOT NULL,
    concept_set TEXT NOT NULL,
    level TEXT NOT NULL,
    unit TEXT NOT NULL,
    name TEXT NOT NULL,
    x DOUBLE NOT NULL,
    y DOUBLE NOT NULL,
    z DOUBLE NOT NULL,
    cluster INTEGER NOT NULL,
    leaf INTEGER NOT NULL,
    leaf_order INTEGER NOT NULL
);

CREATE TABLE tree_nodes (
    measure TEXT NOT NULL,
    concept_set TEXT NOT NULL,
    level TEXT NOT NULL,
    node INTEGER NOT NULL,
    left_child INTEGER NOT NULL,
    right_child INTEGER NOT NULL,
    height DOUBLE NOT NULL,
    size INTEGER NOT NULL,
    support DOUBLE NOT NULL CHECK (support BETWEEN 0 AND 1)
);

CREATE TABLE group_agreement (
    measure TEXT NOT NULL,
    concept_set TEXT NOT NULL,
    level TEXT NOT NULL,
    grouped_by TEXT NOT NULL,
    "groups" INTEGER NOT NULL,
    adjusted_rand DOUBLE NOT NULL
);

CREATE TABLE strays (
    measure TEXT NOT NULL,
    concept_set TEXT NOT NULL,
    level TEXT NOT NULL,
    grouped_by TEXT NOT NULL,
    unit TEXT NOT NULL,
    declared_group TEXT NOT NULL,
    nearest_group TEXT NOT NULL,
    declared_distance DOUBLE NOT NULL,
    nearest_distance DOUBLE NOT NULL
);

CREATE TABLE cluster_words (
    measure TEXT NOT NULL,
    concept_set TEXT NOT NULL,
    level TEXT NOT NULL,
    cluster INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    word_id INTEGER NOT NULL,
    distance_inside DOUBLE NOT NULL,
    distance_outside DOUBLE NOT NULL
);
