-- Who borrowed how much from whom: each variety's loans by donor language.
-- facets: language, donor_language
CREATE VIEW variety_donors AS
SELECT
    found.variety_id, varieties.language,
    found.donor_language,  -- The donor; empty for the loans whose donor was not found
    CAST(found.loans AS INTEGER) AS loans,  -- Borrowed forms
    CAST(totals.forms AS INTEGER) AS forms,  -- Number of the variety's forms
    CAST(CAST(found.loans AS DOUBLE) / totals.forms AS DOUBLE) AS share  -- Loans as a share of the forms
FROM (
    SELECT variety_id, donor_language, COUNT(*) AS loans
    FROM loans JOIN forms ON forms.id = form_id
    GROUP BY 1, 2
) AS found
JOIN (SELECT variety_id, COUNT(*) AS forms FROM forms GROUP BY variety_id) AS totals
    ON totals.variety_id = found.variety_id
JOIN varieties ON varieties.id = found.variety_id;

-- Each language's loans by semantic field.
-- facets: language, semantic_field
CREATE VIEW field_loans AS
SELECT
    language,
    semantic_field,  -- Concepticon's semantic field; empty for concepts without one
    CAST(SUM(forms) AS INTEGER) AS forms,  -- Number of forms
    CAST(SUM(loans) AS INTEGER) AS loans,  -- Borrowed forms
    CAST(CAST(SUM(loans) AS DOUBLE) / SUM(forms) AS DOUBLE) AS share,  -- Loans as a share of the forms
    CAST(CAST(SUM(expert_loans) AS DOUBLE) / NULLIF(SUM(judged), 0) AS DOUBLE) AS expert_share  -- The same by the experts' labels
FROM (
    SELECT language, semantic_field, forms, 0 AS loans, judged, expert_loans FROM field_forms
    UNION ALL
    SELECT loans.language, semantic_field, 0, 1, 0, 0
    FROM loans JOIN forms ON forms.id = form_id JOIN concepts ON concepts.id = concept_id
) AS counts
GROUP BY 1, 2;
