# Environment, + genes, + HLA x smoking (Karlson et al. 2013) on a SIMULATED case-control study,
# with a second cohort. Replace each `simulated:` path with one of your own.
results: results/genetic-ladder
data:
  table: simulated:first.csv
  external: simulated:second.csv
  id: id
  columns:
    ill: {label: an invented disease}
outcome: ill
case_control: {prevalence: 0.02} # without it, predictions are relative odds
scores:
  genotypes: simulated:people.bed
  extra: simulated:hla.csv # HLA alleles, a column of counts each
  weights:
    grs: simulated:snp-weights.csv # or a PGS Catalog file, or an ID such as PGS000195
    hla: simulated:hla-weights.csv
predictors: [age, female, smoking, grs, hla]
models: []
ladder:
  rungs:
    environment: age + female + smoking
    genes: + grs + hla
    interaction: + hla:smoking
