# A study of your own table. `rheumrisk init DIR --table FILE` fills this in from the columns.
results: results/my-study
data:
  table: cohort.csv # or .tsv, .xlsx, .parquet, .sas7bdat, .xpt, .sav, .dta
  id: patient
  # external: second-cohort.csv # used for validation alone
  # weight: sampling_weight
  # cluster: family # never split between training and testing
  # subgroups: [sex, age]
  # columns:
  #   bmi: {label: BMI, unit: kg/m², missing: [999], limits: [10, 100]}
  #   site: {kind: factor, options: {1: North, 2: South}, reference: North}
outcome: diagnosis # yes/no, true/false, case/control or 0/1; otherwise name the cases
# cases: [confirmed]
# follow_up: {time: years, horizons: [5]} # if people were followed for different times
predictors: [age, sex, bmi, smoking]
missing: exclude # or impute, to keep people with gaps
terms: {order: 2}
