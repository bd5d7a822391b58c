# Does each further factor help? The epidemiological factors of Karlson et al. (2013), in NHANES.
results: results/ladder
data:
  nhanes:
    cycles: [2007-2008, 2009-2010, 2011-2012, 2013-2014, 2015-2016]
    external_cycles: [2017-2018]
    source: cdc
outcome: rheumatoid_arthritis
predictors: [age, male, smoking, alcohol, education, parity]
only_for: {parity: {male: no}}
models: [] # the ladder alone
ladder:
  by: male
  rungs:
    age: age + I(age**2)
    habits: + smoking + alcohol
    circumstances: + education + parity
