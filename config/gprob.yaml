# G-PROB (Knevel et al. 2020) on SIMULATED patients, with INVENTED diseases and weights.
results: results/gprob
gprob:
  ancestry: simulated # whom the weights come from, such as European
  shrinkage: 0.5
  diseases:
    alpha: {score: {weights: "simulated:panel.csv", column: alpha}, female_to_male: 3}
    beta: {score: {weights: "simulated:panel.csv", column: beta}, female_to_male: 9}
    gamma: {score: {weights: "simulated:panel.csv", column: gamma}, female_to_male: 0.333}
    other: {} # genes say nothing about it
  patients:
    genotypes: simulated:patients.bed
    table: simulated:patients.csv
  panels:
    alpha or beta: [alpha, beta]
    without other: [alpha, beta, gamma]
