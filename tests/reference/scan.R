# Writes the numbers that the tests of scans expect. From the folder tests, run
#   python scan_study.py people.csv && Rscript reference/scan.R people.csv NHANES_FOLDER
suppressMessages(library(survey))
options(survey.lonely.psu = "adjust")

# The effect of `per` units of a model's term, with the degrees of freedom of the design.
effect <- function(source, variable, fit, design, per = 1, term = "x", scale = exp) {
  value <- coef(fit)[[term]] * per
  error <- SE(fit)[[term]] * per
  ends <- scale(value + c(0, -1, 1) * qt(0.975, degf(design)) * error)
  p <- 2 * pt(-abs(value / error), degf(design))
  data.frame(source, variable, n = nrow(design), estimate = ends[1], low = ends[2], high = ends[3], p)
}
having <- function(design, x) {
  design$variables$x <- x
  design[!is.na(x), ]
}
one_sd <- function(design) sqrt(svyvar(~x, design)[1])
logistic <- function(formula, design) {
  svyglm(formula, design, family = quasibinomial(), control = list(epsilon = 1e-12))
}

people <- read.csv(commandArgs(TRUE)[1])
people$diet <- relevel(factor(people$diet), "mixed")
whole <- svydesign(~unit, strata = ~layer, weights = ~w, data = people)
planted <- having(whole, log(people$planted))
drinks <- having(whole, log(people$drinks + 1))
with_bmi <- planted[!is.na(planted$variables$bmi), ]
per <- one_sd(planted)
cox <- svycoxph(Surv(years, died) ~ x + age + site, planted)
found <- rbind(
  effect("binary", "planted", logistic(ill ~ x + age + site, planted), planted, per),
  effect("binary", "drinks", logistic(ill ~ x + age + site, drinks), drinks, one_sd(drinks)),
  effect("binary", "diet", logistic(ill ~ diet + age + site, whole), whole, term = "dietfish"),
  effect("continuous", "planted", svyglm(pressure ~ x + age + site, planted), planted, per, scale = identity),
  effect("time_to_event", "planted", cox, planted, per),
  effect("vibration", "smoker; diet", logistic(ill ~ x + age + site + smoker + diet, with_bmi), with_bmi, per)
)

# Rheumatoid arthritis in NHANES 2011-2016, adjusted for age, sex and ethnicity.
read_table <- function(name) {
  packed <- gzfile(file.path(commandArgs(TRUE)[2], paste0(name, ".xpt.gz")), "rb")
  writeBin(readBin(packed, "raw", 1e8), path <- tempfile())
  close(packed)
  foreign::read.xport(path)
}
read_cycle <- function(cycle, metals) {
  columns <- function(table, ...) read_table(paste0(table, "_", cycle))[c("SEQN", ...)]
  blood <- read_table(paste0("PBCD_", cycle))
  Reduce(function(a, b) merge(a, b, all.x = TRUE), list(
    columns("DEMO", "RIDAGEYR", "RIAGENDR", "RIDRETH1", "WTMEC2YR", "SDMVSTRA", "SDMVPSU"),
    columns("MCQ", "MCQ160A", "MCQ195"), columns("ALB_CR", "URXUCR"), columns("HSV", "LBXHE2"),
    columns(metals, "URXUCD", "WTSA2YR"),
    data.frame(SEQN = blood$SEQN, LBXBCD = blood$LBXBCD, WTSH2YR = if (cycle == "G") NA else blood$WTSH2YR)
  )) |> transform(blood_weight = if (cycle == "G") WTMEC2YR else WTSH2YR)
}
survey <- do.call(rbind, Map(read_cycle, c("G", "H", "I"), c("UHM", "UM", "UM")))
survey$y <- with(survey, ifelse(MCQ160A %in% 2 | MCQ195 %in% c(1, 3, 4), 0, ifelse(MCQ195 %in% 2, 1, NA)))
in_nhanes <- function(variable, x, weight, is_number = TRUE, more = NULL) {
  weight[is.na(weight)] <- 0
  design <- svydesign(~SDMVPSU, strata = ~SDMVSTRA, weights = weight, nest = TRUE, data = survey)
  design <- having(design, ifelse(weight > 0 & !is.na(survey$y), x, NA))
  fit <- logistic(reformulate(c("x", "RIDAGEYR", "RIAGENDR", "factor(RIDRETH1)", more), "y"), design)
  effect("nhanes", variable, fit, design, if (is_number) one_sd(design) else 1)
}
found <- with(survey, rbind(
  found,
  in_nhanes("LBXBCD", log(LBXBCD), blood_weight),
  in_nhanes("URXUCD", log(URXUCD) + 0 * URXUCR, WTSA2YR, more = "log(URXUCR)"),
  in_nhanes("LBXHE2", c(1, 0, 0)[LBXHE2], WTMEC2YR, is_number = FALSE, more = "I(LBXHE2 == 3)")
))
write.table(format(found, digits = 7, trim = TRUE, justify = "none"), "reference/scan.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
