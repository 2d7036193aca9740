CREATE VIEW loan_pairs AS
SELECT
    concepts.name AS concept,
    a.family AS family_a, a.form AS form_a, b.family AS family_b, b.form AS form_b,
    pairs.expert_loan, p.score AS probability, p.is_loan, pairs.chance,
    pairs.alignment_a, pairs.alignment_b, p.word_a, p.word_b
FROM pair_predictions AS p
JOIN pairs ON pairs.word_a = p.word_a AND pairs.word_b = p.word_b
JOIN words AS a ON a.id = p.word_a
JOIN words AS b ON b.id = p.word_b
JOIN concepts ON concepts.id = a.concept_id
WHERE p.method = 'detector';

CREATE VIEW loans AS
SELECT
    varieties.name AS variety, concepts.name AS concept, forms.form, p.probability, p.direction,
    p.donor_family, source.form AS source_form, source.variety_id AS source_variety_id,
    forms.loan AS expert_loan, forms.origin AS expert_origin, p.form_id
FROM form_predictions AS p
JOIN forms ON forms.id = p.form_id
JOIN varieties ON varieties.id = forms.variety_id
JOIN concepts ON concepts.id = forms.concept_id
LEFT JOIN forms AS source ON source.id = p.source_form_id
WHERE p.is_loan = 1;

CREATE VIEW variety_loans AS
SELECT
    found.variety_id, found.donor, found.loans, totals.forms,
    CAST(found.loans AS DOUBLE) / totals.forms AS share
FROM (
    SELECT
        forms.variety_id,
        CASE WHEN p.direction = 'borrowed' THEN p.donor_family ELSE p.direction END AS donor,
        COUNT(*) AS loans
    FROM form_predictions AS p
    JOIN forms ON forms.id = p.form_id
    WHERE p.is_loan = 1
    GROUP BY 1, 2
) AS found
JOIN (SELECT variety_id, COUNT(*) AS forms FROM forms GROUP BY variety_id) AS totals
    ON totals.variety_id = found.variety_id;

CREATE VIEW concept_borrowability AS
SELECT
    forms.concept_id,
    COUNT(*) AS forms,
    CAST(SUM(p.is_loan) AS INTEGER) AS loans,
    AVG(p.is_loan) AS share,
    AVG(forms.loan) AS expert_share
FROM form_predictions AS p
JOIN forms ON forms.id = p.form_id
GROUP BY forms.concept_id;

-- CROSS JOIN makes SQLite start from the labelled pairs, which may be few or none.
CREATE VIEW disagreements AS
SELECT spelled.*
FROM pairs AS labelled
CROSS JOIN loan_pairs AS spelled
WHERE labelled.expert_loan IN (0, 1)
    AND spelled.word_a = labelled.word_a AND spelled.word_b = labelled.word_b
    AND ABS(spelled.probability - labelled.expert_loan) >= 0.9;

CREATE VIEW form_disagreements AS
SELECT
    forms.variety_id, forms.concept_id, forms.form, forms.loan AS expert_loan,
    forms.origin AS expert_origin, p.probability, p.donor_family, p.form_id
FROM form_predictions AS p
JOIN forms ON forms.id = p.form_id
WHERE ABS(p.probability - forms.loan) >= 0.9;

-- Forms keep their IDs from one build to the next and words do not, so a sheet names forms.
CREATE VIEW review AS
SELECT
    reason, concept, family_a, form_a, family_b, form_b, probability, expert_loan,
    (SELECT MIN(id) FROM forms WHERE word_id = word_a) AS form_id_a,
    (SELECT MIN(id) FROM forms WHERE word_id = word_b) AS form_id_b,
    word_a, word_b
FROM (
    SELECT 'disagrees with the experts' AS reason, * FROM disagreements
    UNION ALL
    SELECT 'doubtful' AS reason, * FROM loan_pairs WHERE probability BETWEEN 0.25 AND 0.75
) AS chosen;
