# Another disease, with no code of its own: who has diabetes, diagnosed or not?
# docs/nhanes.md explains how variables and outcomes are defined.
results: results/diabetes
data:
  nhanes:
    cycles: [2011-2012, 2013-2014, 2015-2016]
    external_cycles: [2017-2020]
    source: cdc
    variables:
      vigorous_sport:
        label: Vigorous sport
        question: In a typical week, do you do any vigorous sports or fitness activities?
        table: PAQ
        columns: [PAQ650]
        codes: {1: 1, 2: 0}
        missing: [7, 9]
    outcomes:
      any_diabetes: # the catalogue has this too; a study's own definition replaces it
        label: diabetes (a diagnosis, or HbA1c of 6.5% or more)
        minimum_age: 20
        any: {hba1c: {at_least: 6.5}, diabetes: [1]}
        missing_part: exclude # keeping the diagnosed who lack HbA1c would overstate the prevalence
outcome: any_diabetes
predictors: [age, bmi, waist, ipr, male, ethnicity, family_diabetes, hypertension, vigorous_sport]
terms: {order: 2}
models: [first_order, spline, spline_pairs, lasso, boosting]
