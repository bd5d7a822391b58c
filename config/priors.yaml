# What can 46 people say? Priors from the literature on a SIMULATED survey of people with lupus.
results: results/priors
data:
  table: simulated:lupus.csv # put your own table's path here
  id: id
  smallest_cell: 1 # simulated people need no protecting; remove this line for real ones
  columns:
    osteonecrosis: {label: osteonecrosis}
    dose: {label: Corticosteroids, unit: mg/day}
    tobacco: {label: Tobacco}
    alcohol: {label: Alcohol}
    age: {label: Age, unit: years}
outcome: osteonecrosis
predictors: [dose, tobacco, alcohol, age]
models: [] # too few people for the main analysis
priors:
  dose: {odds_ratio: 1.05, interval: [1.02, 1.07], per: 1, source: Gladman 2017}
  tobacco: {odds_ratio: 1.64, interval: [1.01, 2.65], source: Wang 2016}
  age: {odds_ratio: 0.92, interval: [0.84, 1.01], per: 1, source: Gladman 2017}
published: osteonecrosis # a model file to validate here, or the name of one that is shipped
posterior: {chains: 4, draws: 1000}
