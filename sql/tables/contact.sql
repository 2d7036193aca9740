-- Sounds that face each other in a donor's words and a language's loans from it, in two etymons or
-- more. An etymon counts once, in the language's commonest form of it.
-- facets: language, donor_language
CREATE TABLE sound_adaptations (
    language TEXT NOT NULL,  -- The language that borrowed
    donor_language TEXT NOT NULL,  -- The donor
    donor_sound TEXT NOT NULL,  -- The sound in the donor's word, with an affricate as two letters; - is none
    sound TEXT NOT NULL,  -- The sound in the loan
    count INTEGER NOT NULL,  -- Etymons in which the two face each other
    expected DOUBLE NOT NULL,  -- The count if the same consonants, vowels or tones were paired at random
    score DOUBLE NOT NULL,  -- How far the count exceeds that: the log-likelihood ratio G², negative if it falls short
    examples TEXT NOT NULL  -- Up to three of the donor's words, with their loans and concepts
);

-- How many forms each language has in each semantic field. field_loans sets the loans against them.
CREATE TABLE field_forms (
    language TEXT NOT NULL,  -- The language
    semantic_field TEXT,  -- Concepticon's semantic field; empty for concepts without one
    forms INTEGER NOT NULL,  -- Number of forms
    judged INTEGER NOT NULL,  -- Those that the experts call borrowed or not
    expert_loans INTEGER NOT NULL  -- Those that they call borrowed
);

-- The groups that a UPGMA tree loses or gains when the loans are left out, if at least
-- half of its bootstrap trees have them.
-- facets: measure, level, change
CREATE TABLE group_changes (
    measure TEXT NOT NULL,  -- levenshtein, vc, pmi, barkfilter, cochleagram, formants, sca, cognates or expert_cognates
    level TEXT NOT NULL,  -- variety or site
    change TEXT NOT NULL CHECK (change IN ('vanishes', 'appears')),  -- What the group does without loans: vanishes or appears
    size INTEGER NOT NULL,  -- Number of its varieties or sites
    members TEXT NOT NULL,  -- Their names, separated by semicolons
    support DOUBLE NOT NULL,  -- Its bootstrap support, in the tree that has it
    nearest_lacks TEXT,  -- Its members that the other tree's most similar group lacks
    nearest_adds TEXT  -- That group's further members
);
