# A scan: which laboratory results of 2011-2018 are related to rheumatoid arthritis?
# The last cycle is set aside to replicate the findings. docs/scan.md explains the rules.
results: results/scan
data:
  nhanes:
    cycles: [2011-2012, 2013-2014, 2015-2016]
    external_cycles: [2017-2018]
    source: cdc
outcome: rheumatoid_arthritis
models: []
scan:
  variables: laboratory
  adjust: [age, male, ethnicity]
  vibration:
    among: [bmi, ipr, education, smoking_status, diabetes, hypertension, insured, physically_active]
    top: 6
