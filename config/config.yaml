# The main study: rheumatoid arthritis in NHANES, after Lufkin et al. (2021).
# config/README.md explains every key.
results: results/ra-nhanes
seed: 2021
data:
  nhanes:
    cycles: [2007-2008, 2009-2010, 2011-2012, 2013-2014, 2015-2016]
    external_cycles: [2017-2018]
    source: cdc # or a mirror's URL, or a folder of .xpt or .xpt.gz files
outcome: rheumatoid_arthritis
controls: no_arthritis # as in the paper; leave it out for everyone who is not a case
predictors: [age, bmi, phq, sleep, ipr, systolic, male, ethnicity, diabetes, gout, smoking]
terms: {order: 3}
models: [famd_ga, first_order, spline, spline_pairs, lasso, elastic_net, random_forest, boosting]
search:
  fitness: mode # or stan, which takes hours
  population: 500
  generations: 200
  generations_per_job: 100
  ranks: 1
posterior: {chains: 8, draws: 400} # by Stan, or by `method: laplace` where PyStan has no build
