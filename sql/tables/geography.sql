-- All of these are empty where no variety has coordinates.
-- Shapes are GeoJSON geometries in degrees, with their outer rings clockwise, as d3-geo needs.

-- The part of the world that the maps show, and its projection. It has one row.
CREATE TABLE map_region (
    projection TEXT NOT NULL,  -- mercator, azimuthalEqualArea or equalEarth
    central_meridian DOUBLE NOT NULL,  -- The longitude in the middle of the map
    central_latitude DOUBLE NOT NULL,  -- The latitude at which the projection is centred; 0 unless it is azimuthal
    west DOUBLE NOT NULL,  -- Longitude of the left edge; below -180 if the map reaches over the date line
    south DOUBLE NOT NULL,  -- Latitude of the lower edge
    east DOUBLE NOT NULL,  -- Longitude of the right edge; above 180 if the map reaches over the date line
    north DOUBLE NOT NULL,  -- Latitude of the upper edge
    reach DOUBLE NOT NULL,  -- Kilometres from a place, beyond which its cell does not go
    background TEXT NOT NULL  -- Where the land is from: outlines (your own), Natural Earth, or none
);

-- What the maps show behind the places, cut to the region and simplified.
CREATE TABLE map_layers (
    layer TEXT PRIMARY KEY,  -- frame (the whole region), land (with its lakes as holes), borders, or lines (your own)
    geometry TEXT NOT NULL  -- The shape, as GeoJSON
);

-- Each variety and site that has coordinates, with its mark and its cell on the maps.
-- facets: level
CREATE TABLE map_places (
    level TEXT NOT NULL,  -- variety or site
    unit TEXT NOT NULL,  -- The variety or site
    name TEXT NOT NULL,  -- Name, as the source has it
    site_unit TEXT,  -- The unit that it belongs to at the level of sites; empty if there is no such level
    longitude DOUBLE NOT NULL,  -- Degrees east; for a site, the centre of its varieties
    latitude DOUBLE NOT NULL,  -- Degrees north
    mark_longitude DOUBLE NOT NULL,  -- Where its mark is drawn: a little aside if it shares its point
    mark_latitude DOUBLE NOT NULL,  -- The mark's latitude
    cell TEXT NOT NULL  -- The area that it colours, as GeoJSON
);

-- Great-circle distance between each two varieties that have coordinates, each pair once, as in
-- variety_distances. Of over 1,000 varieties, the nearest 500,000 pairs.
CREATE TABLE variety_kilometres (
    variety_a TEXT NOT NULL,  -- One variety
    variety_b TEXT NOT NULL,  -- The other variety
    kilometres DOUBLE NOT NULL,  -- Distance as the crow flies
    log_kilometres DOUBLE  -- Its natural logarithm; empty for a pair at one place, under 100 m apart
);

-- How well geography explains each classification's distances.
-- facets: measure, concept_set, level
CREATE TABLE geography_fits (
    measure TEXT NOT NULL,  -- levenshtein, vc, pmi, barkfilter, cochleagram, formants, sca, cognates or expert_cognates
    concept_set TEXT NOT NULL,  -- all, swadesh100, swadesh200, all_without_loans, or the name of your list
    level TEXT NOT NULL,  -- variety or site
    pairs INTEGER NOT NULL,  -- Pairs that have both distances, and are not at one place
    r DOUBLE NOT NULL,  -- Correlation of the linguistic distance with kilometres
    r_log DOUBLE NOT NULL,  -- The same with their logarithm
    intercept DOUBLE NOT NULL,  -- The expected distance is intercept + slope × ln(kilometres)
    slope DOUBLE NOT NULL,  -- Its growth with the logarithm
    residual_sd DOUBLE NOT NULL,  -- Standard deviation of the distances about that curve
    mantel_p DOUBLE,  -- Mantel's test that r is above 0, with 999 permutations, so at least 0.001; empty for under four places
    mantel_places INTEGER NOT NULL  -- Places in that test: one unit from each, and at most 100
);
