-- Precision, recall and F1 of each method at every threshold.
-- facets: method
CREATE VIEW precision_recall AS
SELECT
    method, threshold, tp, fp, fn,
    CAST(CAST(tp AS DOUBLE) / NULLIF(tp + fp, 0) AS DOUBLE) AS "precision",  -- Share of the predicted loans that the experts confirm
    CAST(CAST(tp AS DOUBLE) / NULLIF(tp + fn, 0) AS DOUBLE) AS recall,  -- Share of the experts' loans that are found
    CAST(CAST(2 * tp AS DOUBLE) / NULLIF(2 * tp + fp + fn, 0) AS DOUBLE) AS f1  -- Harmonic mean of precision and recall
FROM threshold_counts;

-- Each method's threshold of highest F1, and of two such the stricter. It is tuned on the answers.
CREATE VIEW best_thresholds AS
SELECT curve.*
FROM (
    SELECT name, (
        SELECT threshold FROM precision_recall WHERE method = name ORDER BY f1 DESC, tp LIMIT 1
    ) AS threshold
    FROM methods
) AS best
JOIN precision_recall AS curve ON curve.method = best.name AND curve.threshold = best.threshold;

-- Precision, recall and F1 of each method under each protocol.
-- facets: method, protocol
CREATE VIEW scores AS
SELECT
    method, protocol, threshold, tp, fp, fn,
    CAST(CAST(tp AS DOUBLE) / NULLIF(tp + fp, 0) AS DOUBLE) AS "precision",  -- Share of the predicted loans that the experts confirm
    CAST(CAST(tp AS DOUBLE) / NULLIF(tp + fn, 0) AS DOUBLE) AS recall,  -- Share of the experts' loans that are found
    CAST(CAST(2 * tp AS DOUBLE) / NULLIF(2 * tp + fp + fn, 0) AS DOUBLE) AS f1,  -- Harmonic mean of precision and recall
    f1_low, f1_high
FROM protocol_counts;

-- Each method's false alarms and misses under cross-validation.
CREATE VIEW method_errors AS
SELECT
    p.method,
    CASE WHEN pairs.expert_loan = 1 THEN 'miss' ELSE 'false alarm' END AS error,  -- false alarm or miss
    concepts.name AS concept,  -- The concept's name
    a.form AS form_a,  -- The first word's form
    b.form AS form_b,  -- The second word's form
    p.score, p.word_a, p.word_b
FROM pairs
CROSS JOIN methods
JOIN pair_predictions AS p
    ON p.method = methods.name AND p.word_a = pairs.word_a AND p.word_b = pairs.word_b
JOIN words AS a ON a.id = p.word_a
JOIN words AS b ON b.id = p.word_b
JOIN concepts ON concepts.id = a.concept_id
WHERE pairs.expert_loan IN (0, 1) AND p.is_loan_held_out <> pairs.expert_loan;
