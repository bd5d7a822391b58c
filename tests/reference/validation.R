# The values in tests/test_censored_validation.py. Each file is `followed(600, ...)` of
# tests/censored_people.py, with the arguments that the test gives, written by `to_csv`.
suppressMessages({library(survival); library(riskRegression); library(prodlim)})
read <- function(name) {
  d <- read.csv(file.path(commandArgs(TRUE), paste0(name, ".csv")))
  d <- transform(d, status = outcome.status, time = outcome.time, entry = outcome.entry, risk = plogis(log_odds))
  transform(d, cll = log(-log(1 - risk)), t5 = pmin(time, 5), s5 = status * (time <= 5))
}
show <- function(name, value, se = NA) cat(sprintf("%-28s %.6f %.6f\n", name, value, se))
c_index <- function(name, fit) show(name, fit$concordance, sqrt(fit$var))

d <- read("tied")
c_index("tied c_index", concordance(Surv(t5, s5) ~ risk, d, reverse = TRUE))
c_index("tied uno_c", concordance(Surv(t5, s5) ~ risk, d, reverse = TRUE, timewt = "n/G2"))
c_index("tied c_index_overall", concordance(Surv(time, status) ~ risk, d, reverse = TRUE))

d <- read("delayed")
c_index("delayed c_index", concordance(Surv(entry, t5, s5) ~ risk, d, weights = weight, cluster = cluster, reverse = TRUE))
fit <- coxph(Surv(entry, t5, s5) ~ cll, d, weights = weight, cluster = cluster)
show("delayed slope", coef(fit), sqrt(vcov(fit)))
km <- summary(survfit(Surv(entry, time, status) ~ 1, d, weights = weight), times = 5)
show("delayed observed", 1 - km$surv)

d <- read("competing")
found <- Score(list(m = d$risk), Hist(time, status) ~ 1, d, times = 5, cause = 1, summary = "ipa", plots = "calibration")
show("competing auc", found$AUC$score$AUC, found$AUC$score$se)
brier <- found$Brier$score[2]
show("competing brier", brier$Brier, brier$se)
show("competing scaled_brier", brier$IPA)
pseudo <- transform(found$Calibration$plotframe, cll = log(-log(1 - risk)))
fit <- geepack::geese(pseudovalue ~ cll, id = seq_along(cll), data = pseudo, mean.link = "cloglog", scale.fix = TRUE)
show("competing slope", fit$beta[2], sqrt(fit$vbeta[2, 2]))
smooth <- loess(pseudovalue ~ risk, pseudo, degree = 1, span = 0.33, surface = "direct")
show("competing ici", mean(abs(pmax(fitted(smooth), 0) - pseudo$risk)))
