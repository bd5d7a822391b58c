# SNP association, forests and subgroups (Sun et al. 2007) on SIMULATED sibling pairs and controls.
results: results/snps
data:
  table: simulated:families.csv
  id: id
  cluster: family
  columns:
    ill: {label: an invented disease}
    female: {label: Female}
outcome: ill
case_control: {} # the cases were chosen, so their share is no prevalence
predictors: [female] # the covariates of the association tests
models: []
snps:
  genotypes: simulated:families.bed
  top: [10, 100]
  phenotypes: [sign_1, sign_2, sign_3, sign_4, sign_5, sign_6, sign_7, sign_8]
