# Loops of svyglm for scan.py to compare with. Its arguments are that script's table, and how many
# models to fit of each kind. It prints the CPU seconds of one model of a scan and of one of a
# vibration, and the last log odds ratio of each.
suppressMessages(library(survey))
people <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
count <- as.integer(commandArgs(TRUE)[2])
exposures <- grep("^x[0-9]", names(people), value = TRUE)
adjusters <- setdiff(names(people), c(exposures, "case", "weight", "stratum", "psu"))
design <- svydesign(~psu, strata = ~stratum, weights = ~weight, nest = TRUE, data = people)

timed <- function(models) {
  seconds <- system.time(for (terms in models) {
    found <- coef(summary(svyglm(reformulate(terms, "case"), design, family = quasibinomial())))[2, ]
  })
  c((seconds[["user.self"]] + seconds[["sys.self"]]) / length(models), found[[1]])
}
set.seed(1)
subsets <- c(replicate(count - 1, adjusters[runif(length(adjusters)) < 0.5], FALSE), list(NULL))
cat(timed(lapply(exposures, c, adjusters[1:9])), timed(lapply(subsets, function(each) c("x0", each))))
