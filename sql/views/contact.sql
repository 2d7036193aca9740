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
    FROM form_verdicts
    WHERE is_loan = 1
    GROUP BY 1, 2
) AS found
JOIN (SELECT variety_id, COUNT(*) AS forms FROM forms GROUP BY variety_id) AS totals
    ON totals.variety_id = found.variety_id
JOIN varieties ON varieties.id = found.variety_id;

-- Each language's loans by semantic field.
-- facets: language, semantic_field
CREATE VIEW field_loans AS
SELECT
    varieties.language,
    concepts.semantic_field,  -- Concepticon's semantic field; empty for concepts without one
    CAST(COUNT(*) AS INTEGER) AS forms,  -- Number of forms
    CAST(SUM(v.is_loan) AS INTEGER) AS loans,  -- Borrowed forms
    CAST(AVG(v.is_loan) AS DOUBLE) AS share,  -- Loans as a share of the forms
    CAST(AVG(forms.loan) AS DOUBLE) AS expert_share  -- The same by the experts' labels
FROM form_verdicts AS v
JOIN forms ON forms.id = v.form_id
JOIN varieties ON varieties.id = forms.variety_id
JOIN concepts ON concepts.id = forms.concept_id
WHERE v.is_loan IS NOT NULL
GROUP BY 1, 2;
