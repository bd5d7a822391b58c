# A question of your own: which women of 45 and over have chronic kidney disease?
# docs/questions.md explains `derived` and `include`.
results: results/kidney
data:
  nhanes:
    cycles: [2011-2012, 2013-2014, 2015-2016]
    external_cycles: [2017-2020]
    source: cdc
derived:
  kidney: # egfr (CKD-EPI 2021) and acr (urine albumin to creatinine) are in the catalogue
    formula: egfr < 60 or acr >= 30
    label: chronic kidney disease
    missing_part: exclude
  waist_to_height: {formula: waist / height, label: Waist-to-height ratio}
  log_nlr: {formula: log(nlr), label: Log of the neutrophil-to-lymphocyte ratio}
include:
  - age >= 45
  - {when: male == 0, label: Women}
outcome: kidney
predictors: [age, ethnicity, diabetes, hypertension, systolic, waist_to_height, log_nlr]
terms: {order: 2}
models: [first_order, spline, spline_pairs, lasso]
