-- Distances and predictions. These tables can hold millions of rows, and DuckDB's keys would
-- triple the time to write them, so their uniqueness is enforced by indexes.sql.

-- Pairs of words for one concept, with their SCA alignment and the detector's evidence. A very
-- large build stores only the closest.
-- facets: expert_loan
CREATE TABLE pairs (
    word_a INTEGER NOT NULL,  -- The word with the lower ID
    word_b INTEGER NOT NULL CHECK (word_a < word_b),  -- The other word
    cross_family INTEGER NOT NULL CHECK (cross_family IN (0, 1)),  -- 1 if the words are of different families
    expert_loan INTEGER CHECK (expert_loan IN (0, 1)),  -- The experts' label: 1 a loan, 0 not, empty if not judged
    alignment_a TEXT NOT NULL,  -- The first word, aligned by SCA; - is a gap
    alignment_b TEXT NOT NULL,  -- The second word, aligned
    cognate_probability DOUBLE NOT NULL,  -- Probability that the words are cognate, by descent or by loan
    similarity DOUBLE,  -- The detector's score for the two words: about -2 for strangers, 1 to 3 for clear loans
    pooled_similarity DOUBLE,  -- That score, averaged over each word's relatives in its family
    chance DOUBLE  -- Share of pairs with different meanings that score as high
);

-- Each measure's distance for each stored pair.
CREATE TABLE pair_distances (
    word_a INTEGER NOT NULL,  -- The word with the lower ID
    word_b INTEGER NOT NULL,  -- The other word
    measure TEXT NOT NULL,  -- levenshtein, vc, pmi, barkfilter, cochleagram, formants or sca
    distance DOUBLE NOT NULL  -- 0 is identical; about 1 is wholly different
);

-- What each measure charges for aligning two segments, for the 200 commonest.
-- facets: measure
CREATE TABLE segment_costs (
    measure TEXT NOT NULL,  -- levenshtein, vc, pmi, barkfilter, cochleagram, formants or sca
    segment_a TEXT NOT NULL,  -- A segment, or for sca a sound class
    segment_b TEXT NOT NULL,  -- Another; - is a gap
    cost DOUBLE NOT NULL  -- From 0 to 1, or 3 for never. For sca, the negated similarity
);

-- Sounds without a recording, and what the acoustic measures use instead.
CREATE TABLE acoustic_stand_ins (
    sound TEXT PRIMARY KEY,  -- A letter of the wordlist
    stand_in TEXT  -- The nearest recorded sound; empty if none is near, and then every change costs 1
);

-- The ways of predicting loans: the detector, and each measure with a threshold.
CREATE TABLE methods (
    name TEXT PRIMARY KEY,  -- detector, or a measure
    kind TEXT NOT NULL CHECK (kind IN ('distance', 'probability')),  -- What its score is: a distance or a probability
    threshold DOUBLE NOT NULL,  -- A loan is a probability from here up, or a distance below this, Tukey's fence
    predicted_loans INTEGER NOT NULL  -- Pairs that it calls loans, stored or not
);

-- Each method's verdict on each stored pair across families.
CREATE TABLE pair_predictions (
    word_a INTEGER NOT NULL,  -- The word with the lower ID
    word_b INTEGER NOT NULL,  -- The other word
    method TEXT NOT NULL,  -- detector, or a measure
    score DOUBLE NOT NULL,  -- The distance, or the detector's probability
    is_loan INTEGER NOT NULL CHECK (is_loan IN (0, 1)),  -- 1 if predicted to be a loan
    is_loan_held_out INTEGER CHECK (is_loan_held_out IN (0, 1))  -- The verdict when the threshold is tuned on the other folds' labels; empty without labels
);

-- Automatic etymon sets that span families. No expert has checked them.
-- label_column: origin
-- facets: origin
CREATE TABLE etymons (
    id INTEGER PRIMARY KEY,  -- Identifier
    concept_id TEXT NOT NULL REFERENCES concepts (id),  -- The concept
    origin TEXT NOT NULL,  -- The predicted donor family, or third language, or unknown
    third_language_probability DOUBLE NOT NULL,  -- Probability that none of its families is the origin
    method TEXT NOT NULL  -- Always automatic
);

-- The evidence on which family an automatic etymon set is from.
CREATE TABLE etymon_families (
    etymon_id INTEGER NOT NULL REFERENCES etymons (id),  -- The automatic etymon set; empty for a word that is not shared across families
    family TEXT NOT NULL,  -- A family that has the etymon
    share DOUBLE NOT NULL,  -- Share of the family's varieties that have it; near-identical varieties share a vote
    sounds DOUBLE NOT NULL,  -- Log odds that the words fit this family's sound patterns, against the average family's
    origin_probability DOUBLE NOT NULL  -- Probability that this family is the origin
);

-- The detector's verdict on each form. form_verdicts has the result, with the linguist's decisions.
-- facets: direction, donor_family, donor_language, reason
CREATE TABLE form_predictions (
    form_id TEXT NOT NULL,  -- The form
    probability DOUBLE NOT NULL CHECK (probability BETWEEN 0 AND 1),  -- The detector's probability of a loan
    is_loan INTEGER NOT NULL CHECK (is_loan IN (0, 1)),  -- 1 if predicted to be a loan
    direction TEXT NOT NULL,  -- borrowed, lent, third language, unknown or not shared
    donor_family TEXT,  -- The likely donor's family; empty if not a loan, or if none is likely
    source_form_id TEXT,  -- The best source form, if that is in the wordlist
    etymon_id INTEGER,  -- The automatic etymon set; empty for a word that is not shared across families
    link_probability DOUBLE NOT NULL,  -- Probability of the word's best link with another family
    foreign_sounds DOUBLE NOT NULL,  -- Above 0 if it sounds more like the loans than like its family's other words
    donor_language TEXT,  -- The likely donor, from the wordlist or from outside it; empty if none was found
    source_form TEXT,  -- The likely source
    source_segments TEXT,  -- The sounds of the likely source
    other_donors TEXT,  -- Other donors from outside the wordlist that fit about as well
    reason TEXT NOT NULL,  -- What decided. A loan: word in the list, word of a donor or other signs. Else: lent, direction undecided, inherited, weak match or no match
    match_donor TEXT,  -- The lender or relative from outside the wordlist whose word is most like it, if any is
    match_form TEXT,  -- That language's word
    match_chance DOUBLE,  -- How often that language's words of other meanings match as well
    borrowability DOUBLE NOT NULL,  -- The share of languages expected to borrow a word for this concept
    untaught_probability DOUBLE  -- The probability before the detector learnt from decisions on other forms; empty if they did not move it
);

-- Each variety's lenders and near relatives among the donors from outside the wordlist.
-- facets: donor, relation
CREATE TABLE contacts (
    variety_id TEXT NOT NULL REFERENCES varieties (id),  -- The variety
    donor TEXT NOT NULL,  -- A reference donor, or one of the user's
    relation TEXT NOT NULL CHECK (relation IN ('lender', 'relative')),  -- lender, or relative: so near that no loan from it can be told
    share DOUBLE NOT NULL  -- Of a lender, the share of the variety's words that its matches suggest are from it, which may exceed the verdicts'; of a relative, the share of basic words that match
);

-- Loans at the level of concepts: the two closest families, by natural pairs.
-- facets: measure, is_loan
CREATE TABLE concept_distances (
    measure TEXT NOT NULL,  -- levenshtein, vc, pmi, barkfilter, cochleagram, formants or sca
    concept_id TEXT NOT NULL,  -- The concept
    family_a TEXT NOT NULL,  -- One family
    family_b TEXT NOT NULL,  -- The other family
    distance DOUBLE NOT NULL,  -- 0 is identical; about 1 is wholly different
    is_loan INTEGER NOT NULL CHECK (is_loan IN (0, 1))  -- 1 if the distance is below Tukey's fence for concepts
);
