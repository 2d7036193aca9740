-- Each two varieties' linguistic distance, beside what their kilometres lead one to expect. The
-- lowest residuals are the pairs that are closer than geography explains.
CREATE VIEW geography_residuals AS
SELECT
    fits.measure, fits.concept_set, apart.variety_a, apart.variety_b, apart.kilometres, spoken.distance,
    CAST(fits.intercept + fits.slope * apart.log_kilometres AS DOUBLE) AS expected_distance,  -- The fitted distance at so many kilometres; empty at one place
    CAST(spoken.distance - fits.intercept - fits.slope * apart.log_kilometres AS DOUBLE) AS residual  -- Below 0 if the two are closer than expected
FROM geography_fits AS fits
CROSS JOIN variety_kilometres AS apart
JOIN variety_distances AS spoken
    ON spoken.measure = fits.measure AND spoken.concept_set = fits.concept_set
    AND spoken.variety_a = apart.variety_a AND spoken.variety_b = apart.variety_b
WHERE fits.level = 'variety';
