# Each guideline's items by their own numbers, in our words. The guideline's text is the authority.
TRIPOD:
  name: TRIPOD+AI
  purpose: a study that builds or validates a prediction model
  source: Collins et al., BMJ 2024;385:e078378
  items:
    "1": The title says that a model is built or validated, for whom, and of what outcome
    "2": The abstract covers what the guideline's list for abstracts asks
    3a: The clinical setting, why a model is needed, and what models exist
    3b: For whom the model is meant, who would use it, and at what point in care
    3c: Known inequalities in health between social or demographic groups
    "4": The aims, and whether they are to build a model, validate one, or both
    5a: Where each data set comes from, why it was chosen, and whom it represents
    5b: When people were enrolled, and when any follow-up ended
    6a: The setting, and how many centres there were and where
    6b: Who was eligible
    6c: Any treatment that people had, and how the analysis dealt with it
    "7": How the data were cleaned and checked, and whether alike in all groups
    8a: What the outcome is, by when, how it was found, and why it was chosen
    8b: Who judged the outcome, if that took judgement
    8c: Whether those who judged the outcome were blinded
    9a: How the candidate predictors were chosen
    9b: What each predictor is, how and when it was measured, and any blinding
    9c: Who judged the predictors, if that took judgement
    "10": How the sample's size came about, and why it is enough
    "11": What was done about missing values, and why any data were left out
    12a: Which rows were used for fitting, and which for evaluation
    12b: The form in which predictors entered the model
    12c: The kind of model, each step of building and tuning it, and its internal validation
    12d: How differences between centres or other clusters were handled
    12e: Which measures and plots judged and compared the models
    12f: Any recalibration or other updating
    12g: How a validated model's predictions were computed
    "13": Any correction for a rare outcome, and any recalibration after it
    "14": What was done to make the model fair between groups
    "15": What the model gives, and the reason for any threshold
    "16": How the evaluation data differ from those used for fitting
    "17": Ethical approval and consent
    18a: Who paid, and what part they took
    18b: The authors' conflicts of interest
    18c: Where the protocol is, or that there is none
    18d: The registration, or that there is none
    18e: Whether and how the data can be had
    18f: Whether and how the code can be had
    "19": Any part that patients or the public took
    20a: How many people were there at each stage, with and without the outcome
    20b: What the people were like, and how much was missing
    20c: How the predictors and outcome in the evaluation data compare with those used for fitting
    "21": How many people and outcomes were in each analysis
    "22": The whole model, so that others can compute its predictions
    23a: Performance with intervals, overall and in important groups
    23b: How performance differs between clusters, if that was studied
    "24": Any updated model, and how well it does
    "25": What the results mean beside earlier work, including for fairness
    "26": The study's weaknesses, and how they could bias or limit it
    27a: What a user should do with poor or missing input
    27b: What a user must do and know to use the model
    27c: What should be studied next
STROBE:
  name: STROBE
  purpose: an observational study
  source: von Elm et al., Lancet 2007;370:1453–1457
  items:
    1a: The title or abstract names the design
    1b: The abstract fairly sums up the work and its results
    "2": What was known, and why the study was done
    "3": The aims, and any hypotheses made beforehand
    "4": The design, stated early
    "5": Where and when people were enrolled, measured and followed
    6a: Who was eligible, and how they were found and followed
    6b: Any matching, and its ratio
    "7": What each outcome, exposure, confounder and modifier is
    "8": Where each variable comes from, and how it was measured
    "9": What was done against bias
    "10": How the sample's size came about
    "11": How numbers were modelled or grouped, and why
    12a: The statistical methods, including the control of confounding
    12b: How subgroups and interactions were studied
    12c: What was done about missing values
    12d: How the analysis allows for the sampling, the matching, or loss to follow-up
    12e: Any sensitivity analyses
    13a: How many people were there at each stage
    13b: Why people were lost at each stage
    13c: A flow chart
    14a: What the people were like
    14b: How many lack each variable
    14c: How long people were followed, in a cohort study
    "15": How many had the outcome, or its summary
    16a: Crude and adjusted estimates with intervals, and what was adjusted for and why
    16b: Where grouped numbers were cut
    16c: Absolute risks beside relative ones, where that makes sense
    "17": The results of subgroup, interaction and sensitivity analyses
    "18": The main results, against the aims
    "19": The study's weaknesses, and the direction and size of any bias
    "20": A cautious reading of the results beside other evidence
    "21": To whom the results may apply
    "22": Who paid, and what part they took
