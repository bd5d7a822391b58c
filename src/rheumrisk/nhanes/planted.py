"""The true effects in the simulated survey."""

# Odds ratios: for 0 to 1 in a binary, and otherwise for the step of `STEPS` about its centre.
PLANTED = {
    "age": 2.2,
    "bmi": 1.2,
    "phq": 1.4,
    "ipr": 0.8,
    "male": 0.7,
    "black": 1.5,
    "diabetes": 1.4,
    "gout": 1.8,
    "smoking": 1.5,
    "bmi:smoking": 1.7,
}
# Hazard ratios of death, for the same steps, and the hazard at their centre.
PLANTED_HAZARDS = {"age": 3.5, "male": 1.4, "smoking": 1.7, "diabetes": 1.6}
YEARLY_HAZARD = 0.005
STEPS = {"age": (48, 17), "bmi": (29, 6), "phq": (3, 4), "ipr": (2.5, 1.5)}
