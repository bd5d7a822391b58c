# A small study on a SIMULATED survey. It needs no network, and says nothing about real people.
results: results/demo
seed: 2021
data:
  nhanes:
    cycles: [2009-2010, 2013-2014, 2015-2016]
    external_cycles: [2017-2018]
    source: simulated
outcome: rheumatoid_arthritis
controls: no_arthritis
predictors: [age, bmi, phq, sleep, ipr, systolic, male, ethnicity, diabetes, gout, smoking]
terms: {order: 3, among: [age, bmi, phq, ipr, male, smoking]}
search: {population: 100, generations: 40, finalists: 2}
posterior: {chains: 4, draws: 600}
performance: {folds: 3, replicates: 2000}
