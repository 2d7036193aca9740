-- variety_distances in both directions.
CREATE VIEW variety_neighbours AS
SELECT
    measure, concept_set,
    variety_a AS variety_id,  -- The variety
    variety_b AS neighbour_id,  -- The other variety
    distance, shared_concepts
FROM variety_distances
UNION ALL
SELECT measure, concept_set, variety_b, variety_a, distance, shared_concepts
FROM variety_distances;

-- How each two varieties' distance changes when loans are left out.
CREATE VIEW contact_shift AS
SELECT
    whole.measure, whole.variety_a, whole.variety_b, whole.distance,
    kept.distance AS distance_without_loans,  -- The distance with loans left out
    CAST(kept.distance - whole.distance AS DOUBLE) AS shift  -- Above 0 if loans bring the two closer
FROM variety_distances AS kept
JOIN variety_distances AS whole
    ON whole.measure = kept.measure AND whole.concept_set = 'all'
    AND whole.variety_a = kept.variety_a AND whole.variety_b = kept.variety_b
WHERE kept.concept_set = 'all_without_loans';
