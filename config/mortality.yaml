# Who dies within five and ten years? The predictors are what a routine check-up records.
# docs/follow-up.md explains the keys.
results: results/mortality
data:
  nhanes:
    # Deaths are known to the end of 2019, so these are the cycles that reach ten years.
    cycles: [1999-2000, 2001-2002, 2003-2004, 2005-2006, 2007-2008, 2009-2010]
    external_cycles: [2011-2012, 2013-2014] # they can validate five years, and not ten
    source: cdc
derived:
  # These vary by orders of magnitude, so a ratio of two values means more than their difference.
  log_acr: {formula: log(acr), label: Urine albumin-to-creatinine ratio (log)}
  log_nlr: {formula: log(nlr), label: Neutrophil-to-lymphocyte ratio (log)}
  log_phosphatase: {formula: log(phosphatase), label: Alkaline phosphatase (log)}
include:
  - age >= 20 # the medical history is asked from 20
outcome: death
follow_up: {horizons: [5, 10]}
missing: impute
predictors:
  [
    # Circumstances and habits
    age, male, ethnicity, education, ipr, marital_status, smoking_status, moderate_activity,
    # Health and function
    general_health, hospital_stay, special_equipment, confusion,
    # Diagnoses
    diabetes, hypertension, heart_failure, heart_attack, stroke, emphysema, cancer, liver_disease,
    # Examination
    bmi, waist, systolic, diastolic,
    # Blood and urine
    haemoglobin, cell_volume, cell_width, log_nlr, albumin, log_phosphatase, uric_acid, hba1c,
    total_cholesterol, egfr, log_acr,
  ]
terms: {order: 1}
