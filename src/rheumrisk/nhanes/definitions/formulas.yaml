# Variables that are calculated from the concepts, after any bridging.
derived:
  egfr:
    label: eGFR
    unit: mL/min/1.73 m²
    formula: >-
      142 * min(creatinine / 0.9, 1) ** -0.302 * max(creatinine / 0.9, 1) ** -1.2 * 0.9938 ** age
      if male == 1 else
      142 * min(creatinine / 0.7, 1) ** -0.241 * max(creatinine / 0.7, 1) ** -1.2 * 0.9938 ** age * 1.012
    source: CKD-EPI 2021 creatinine equation for adults (Inker et al., N Engl J Med 2021;385:1737)
  acr:
    label: Urine albumin-to-creatinine ratio
    unit: mg/g
    # In this order, rounding does not put a ratio of exactly 30 just under it.
    formula: urine_albumin / urine_creatinine * 100
  non_hdl: {label: Non-HDL cholesterol, unit: mg/dL, formula: total_cholesterol - hdl}
  nlr: {label: Neutrophil-to-lymphocyte ratio, formula: neutrophils / lymphocytes}
  mlr: {label: Monocyte-to-lymphocyte ratio, formula: monocytes / lymphocytes}
  plr: {label: Platelet-to-lymphocyte ratio, formula: platelets / lymphocytes}
  sii:
    label: Systemic immune-inflammation index
    unit: 1000/µL
    formula: platelets * neutrophils / lymphocytes
  # Naming the diagnosis, which screens for the question on medicine, stops it from being used to
  # predict any_hypertension.
  treated_hypertension:
    label: Treated hypertension
    formula: blood_pressure_medication if hypertension == 1 else 0
  # As the outcome of this name has it: missing where the type of arthritis is unknown.
  rheumatoid_arthritis:
    label: Rheumatoid arthritis
    formula: arthritis_type == "rheumatoid" if arthritis == 1 else 0
  weekly_drinks:
    label: Alcohol a week
    unit: drinks
    formula: alcohol * drinking_days / 52
  leisure_activity:
    label: Leisure-time physical activity
    unit: moderate minutes a week
    formula: moderate_sessions * moderate_minutes + 2 * vigorous_sessions * vigorous_minutes
  physically_active:
    label: Active for 150 minutes a week in leisure time
    formula: leisure_activity >= 150
  total_activity:
    label: Physical activity at work, in travel and in leisure
    unit: MET-minutes a week
    formula: >-
      8 * vigorous_work_days * vigorous_work_minutes + 4 * moderate_work_days * moderate_work_minutes
      + 4 * active_travel_days * active_travel_minutes + 4 * leisure_activity
    source: NCHS's suggested MET scores (codebook PAQ_J, appendix 1)
