-- The questions that the site offers. Each has its name, its title and a hint.

-- loans_of_variety: Which words did a variety borrow?
-- Give any part of the name of a variety or a language.
SELECT variety, concept, form, donor_language, donor_family, source_form, ROUND(probability, 2) AS probability, decided_by, expert_origin
FROM loans
WHERE form_id IN (
    SELECT forms.id FROM varieties CROSS JOIN forms ON variety_id = varieties.id
    WHERE instr(plain(name || ' ' || language), plain(:variety))
)
ORDER BY variety, probability DESC;

-- words_for_concept: How does each variety say it?
-- Give a concept's name, or its Concepticon gloss.
SELECT forms.concept_id, forms.variety_id, forms.form, segments, origin AS expert_origin, donor_family AS predicted_donor,
    donor_language, source_form, decided_by
FROM concepts
CROSS JOIN forms ON forms.concept_id = concepts.id
CROSS JOIN form_verdicts ON form_id = forms.id
WHERE plain(:concept) <> '' AND plain(:concept) IN (plain(concepts.name), plain(concepticon_gloss))
ORDER BY forms.form;

-- who_borrows_from_whom: Who borrows from whom?
-- Loans, summed by language and donor family. The view variety_donors has the donor languages.
SELECT language, donor, SUM(loans) AS loans, COUNT(*) AS varieties, ROUND(AVG(share), 3) AS mean_share
FROM variety_loans
JOIN varieties ON id = variety_id
GROUP BY language, donor
ORDER BY mean_share DESC;

-- most_borrowed_concepts: Which concepts are borrowed most?
-- By the share of their forms that are borrowed, counted as if each had two more that are not.
SELECT concept_id, loans, forms, ROUND(share, 2) AS share, ROUND(expert_share, 2) AS expert_share
FROM concept_borrowability
WHERE loans > 0
ORDER BY loans / (forms + 2.0) DESC;

-- nearest_varieties: Which varieties are nearest to this one?
-- Give any part of a variety's name. Distances are by vc, over all concepts.
SELECT variety_id, neighbour_id, ROUND(distance, 3) AS distance, shared_concepts
FROM variety_neighbours
WHERE measure = 'vc' AND concept_set = 'all' AND distance IS NOT NULL AND variety_id IN (
    SELECT id FROM varieties
    WHERE plain(name) = plain(:variety) OR (plain(:variety) <> '' AND instr(plain(name), plain(:variety))
        AND NOT EXISTS (SELECT 1 FROM varieties WHERE plain(name) = plain(:variety)))
)
ORDER BY distance;

-- distances_from_language: Does the concept list, or contact, move a language?
-- Give a language's name: its mean vc distance to each language, for each concept set.
SELECT b.language, concept_set, ROUND(AVG(distance), 3) AS distance
FROM variety_neighbours
JOIN varieties AS b ON b.id = neighbour_id
WHERE measure = 'vc'
    AND variety_id IN (SELECT id FROM varieties WHERE plain(language) = plain(:language))
GROUP BY 1, 2
ORDER BY 1, 2;

-- pairs_within_distance: Which pairs across families lie within a distance?
-- Give a measure, such as sca, and a distance, such as 0.3. The nearest come first.
SELECT concept, form_a, form_b, ROUND(p.score, 3) AS distance, expert_loan
FROM pair_predictions AS p
CROSS JOIN loan_pairs AS l ON l.word_a = p.word_a AND l.word_b = p.word_b
WHERE p.method = lower(trim(:measure)) AND p.method <> 'detector'
    AND p.score <= CAST(replace(:distance, ',', '.') AS DOUBLE)
ORDER BY p.score;

-- best_method: Which method finds the experts' loans best?
-- Ten-fold cross-validation, with each concept in one fold.
SELECT method, ROUND(precision, 3) AS precision, ROUND(recall, 3) AS recall, ROUND(f1, 3) AS f1
FROM scores
WHERE protocol = 'cross_validation'
ORDER BY f1 DESC;

-- words_with_sound: Which words have this sound?
-- Give a sound, such as q or tʃ, or several in a row.
SELECT concept_id, family, form, segments
FROM words
WHERE instr(' ' || segments || ' ', ' ' || trim(:sound) || ' ')
    OR instr(' ' || segments || ' ', ' ' || segments(:sound) || ' ');
