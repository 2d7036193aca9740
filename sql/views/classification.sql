CREATE VIEW variety_neighbours AS
SELECT measure, concept_set, variety_a AS variety_id, variety_b AS neighbour_id, distance, shared_concepts
FROM variety_distances
UNION ALL
SELECT measure, concept_set, variety_b, variety_a, distance, shared_concepts
FROM variety_distances;

CREATE VIEW contact_shift AS
SELECT
    whole.measure, whole.variety_a, whole.variety_b, whole.distance,
    kept.distance AS distance_without_loans, kept.distance - whole.distance AS shift
FROM variety_distances AS kept
JOIN variety_distances AS whole
    ON whole.measure = kept.measure AND whole.concept_set = 'all'
    AND whole.variety_a = kept.variety_a AND whole.variety_b = kept.variety_b
WHERE kept.concept_set = 'all_without_loans';
