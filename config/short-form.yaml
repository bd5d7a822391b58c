# Which few of the extended study's 61 predictors find rheumatoid arthritis nearly as well as all?
# The physical limits follow from disease, so the forms suit case finding and not causal claims.
results: results/short-form
seed: 2021
data:
  nhanes:
    cycles: [2007-2008, 2009-2010, 2011-2012, 2013-2014, 2015-2016]
    external_cycles: [2017-2018]
    source: cdc
outcome: rheumatoid_arthritis
controls: no_arthritis # the paper's, for comparison; the saved forms are fitted on all adults
missing: impute
predictors:
  [
    # The paper's
    age, bmi, phq, sleep, ipr, systolic, male, ethnicity, diabetes, gout, smoking,
    # Medical history
    asthma, anaemia, transfusion, heart_failure, coronary_disease, angina, heart_attack, stroke,
    emphysema, bronchitis, liver_disease, thyroid_disease, cancer, kidney_disease, hypertension,
    cholesterol, sleep_trouble, family_heart, family_asthma, family_diabetes,
    # Circumstances, general health and care
    education, citizen, working, general_health, care_visits, hospital_stay, mental_health_visit,
    waist, height,
    # Physical limits
    unable_to_work, limited_work, walking_aid, confusion, special_equipment,
    kneeling_difficulty, standing_difficulty, grasping_difficulty,
    # Blood
    haemoglobin, cell_volume, cell_width, white_cells, lymphocytes, platelets,
    albumin, globulin, creatinine, uric_acid, phosphatase, iron, hba1c,
  ]
models: [] # the short forms alone
short_form:
  sizes: [5, 10, 15] # add `among: [...]` to keep to questions that need no blood test
search: {generations: 100}
posterior: {method: laplace} # with this many people it is as good as Stan, and quicker
