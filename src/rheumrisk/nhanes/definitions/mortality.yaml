# Outcomes from the linked mortality files. `causes` are codes of the leading cause of death.
# The files of 2015-2018 tell apart only heart disease, cancer and all the rest.
deaths:
  death: {label: death from any cause}
  heart_death: {label: death from heart disease, causes: [1]}
  cancer_death: {label: death from cancer, causes: [2]}
