# Do adults with rheumatoid arthritis die sooner than those with no arthritis?
# docs/follow-up.md and docs/association.md explain the keys.
results: results/mortality-association
data:
  nhanes:
    cycles: [2007-2008, 2009-2010, 2011-2012, 2013-2014, 2015-2016, 2017-2018]
    source: cdc
derived:
  schooling:
    label: Education
    formula: >-
      cut(education, [2, 3, 4, 5],
      ["under 9th grade", "9th to 11th grade", "high school", "some college", "college graduate"])
include:
  - age >= 20
  - {when: arthritis == 0 or rheumatoid_arthritis, label: rheumatoid arthritis or no arthritis}
outcome: death # or heart_death or cancer_death, with which the other deaths compete
follow_up: {horizons: [5, 10]}
predictors:
  [rheumatoid_arthritis, age, male, ethnicity, schooling, ipr, bmi, smoking, diabetes, hypertension]
missing: impute
models: []
association:
  exposure: rheumatoid_arthritis
  adjust:
    crude: []
    demographic: [age, male, ethnicity]
    full: [age, male, ethnicity, schooling, ipr, bmi, smoking, diabetes, hypertension]
  splines: [age, bmi]
  subgroups: [male, age, ethnicity]
  cuts: {age: [65]}
