-- The percentage matrix of a language survey, a cell to a row and in both directions.
CREATE VIEW lexical_similarity AS
SELECT
    measure,  -- cognates for the automatic sets with the linguist's corrections, or expert_cognates for the source's
    concept_set,
    one.name AS variety,  -- The variety's name
    other.name AS neighbour,  -- The other variety's name
    CAST(ROUND(100 * (1 - distance), 1) AS DOUBLE) AS percent,  -- Per cent of the shared concepts for which they have a cognate
    CAST(ROUND(shared_concepts * (1 - distance)) AS INTEGER) AS cognate_concepts,  -- Concepts for which a form of the one is in a set with a form of the other
    shared_concepts, variety_id, neighbour_id
FROM variety_neighbours
LEFT JOIN varieties AS one ON one.id = variety_id
LEFT JOIN varieties AS other ON other.id = neighbour_id
WHERE measure IN ('cognates', 'expert_cognates');

-- The automatic cognate sets against the source's, within concepts. Forms that the source puts in
-- no set are left out. Two forms are cognate for the source if they share any set.
CREATE VIEW cognate_scores AS
WITH judged AS MATERIALIZED (
    -- Forms with the same sets on both sides score alike, so the first stands for them all.
    SELECT concept_id, ours, MIN(form_id) AS form_id, COUNT(*) AS copies
    FROM (
        SELECT
            concept_id, c.form_id, p.cognate_set AS ours, MIN(c.cognate_set) AS first_set,
            CASE WHEN MIN(c.cognate_set) <> MAX(c.cognate_set) THEN c.form_id END AS if_several
        FROM cognates AS c
        JOIN forms ON forms.id = c.form_id
        JOIN cognate_predictions AS p ON p.form_id = c.form_id
        GROUP BY c.form_id, concept_id, p.cognate_set
    ) AS each_form
    GROUP BY concept_id, ours, first_set, if_several
),
members AS MATERIALIZED (
    SELECT judged.*, cognate_set AS theirs
    FROM judged JOIN cognates ON cognates.form_id = judged.form_id
),
linked AS (
    SELECT DISTINCT a.form_id, a.ours, a.copies, b.form_id AS other_id, b.ours AS other_set, b.copies AS others
    FROM members AS a JOIN members AS b ON b.theirs = a.theirs AND b.concept_id = a.concept_id
),
sizes AS MATERIALIZED (
    -- How many forms are with each form, itself included: for us, for the source, and for both.
    SELECT
        copies, SUM(copies) OVER (PARTITION BY ours) AS in_ours, SUM(others) AS in_theirs,
        SUM(CASE WHEN other_set = ours THEN others ELSE 0 END) AS in_both
    FROM linked
    GROUP BY form_id, ours, copies
),
shares AS (
    SELECT
        'b_cubed' AS scoring, SUM(copies) AS judged_forms,
        SUM(CAST(copies * in_both AS DOUBLE) / in_ours) / SUM(copies) AS precision,
        SUM(CAST(copies * in_both AS DOUBLE) / in_theirs) / SUM(copies) AS recall,
        NULL AS f_of_pairs
    FROM sizes
    UNION ALL
    SELECT
        'pairs', SUM(copies),
        CAST(SUM(copies * (in_both - 1)) AS DOUBLE) / NULLIF(SUM(copies * (in_ours - 1)), 0),
        CAST(SUM(copies * (in_both - 1)) AS DOUBLE) / NULLIF(SUM(copies * (in_theirs - 1)), 0),
        CAST(SUM(2 * copies * (in_both - 1)) AS DOUBLE) / NULLIF(SUM(copies * (in_ours + in_theirs - 2)), 0)
    FROM sizes
)
SELECT
    scoring,  -- b_cubed, a mean over forms; or pairs, over each two forms of a concept
    CAST(judged_forms AS INTEGER) AS forms,  -- Forms that the source puts in a set
    CAST(precision AS DOUBLE) AS precision,  -- Of the forms that the automatic sets put together, the share that the source does
    CAST(recall AS DOUBLE) AS recall,  -- Of the forms that the source puts together, the share that the automatic sets do
    CAST(COALESCE(f_of_pairs, 2 * precision * recall / NULLIF(precision + recall, 0)) AS DOUBLE) AS f1  -- Harmonic mean of precision and recall
FROM shares
WHERE judged_forms > 0;
