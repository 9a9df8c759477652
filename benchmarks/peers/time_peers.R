# Times the R peers on one thread: Rscript time_peers.R DIR [REGEX of task/input [REGEX of peers to skip]].
# Prints task, input, peer, best seconds, and for Cox paths the worst KKT residual relative to lambda.
suppressMessages({library(survival); library(glmnet)}); options(warn = -1)
args <- commandArgs(TRUE); only <- if (length(args) > 1) args[2] else "."; skip <- if (length(args) > 2) args[3] else "^$"
shapes <- read.delim(file.path(args[1], "shapes.tsv"), header = FALSE, row.names = 1)
load_input <- function(name) {
  m <- matrix(readBin(file.path(args[1], paste0(name, ".f64")), "double", shapes[name, 1] * (shapes[name, 2] + 3)), shapes[name, 1])
  list(name = name, surv = Surv(m[, 1], m[, 2]), y = m[, 3], x = m[, -(1:3)], fold = (seq_len(nrow(m)) - 1) %% 10 + 1)
}
report <- function(task, d, peer, run, note = function(result) "", times = 1) {
  if (!grepl(only, paste0(task, "/", d$name)) || grepl(skip, peer)) return(invisible())
  once <- system.time(result <- run())[[3]]; calls <- ceiling(0.2 / max(once, 2e-4))
  best <- if (once > 10) once else min(replicate(3, system.time(for (i in seq_len(calls)) run())[[3]] / calls))
  cat(task, d$name, peer, signif(times * best, 3), note(result), sep = "\t"); cat("\n")
}
score <- function(d, b) { eta <- drop(d$x %*% b); drop(crossprod(d$x, residuals(coxph(d$surv ~ offset(eta))))) / nrow(d$x) }
worst_kkt <- function(d) function(fit) sprintf("kkt %.1e, %d lambdas, %d nonzero", max(sapply(seq(10, length(fit$lambda), 10), function(k) {
  b <- as.numeric(fit$beta[, k]); g <- score(d, b); l <- fit$lambda[k]
  max(ifelse(b != 0, abs(g - l * sign(b)), pmax(abs(g) - l, 0))) / l
})), length(fit$lambda), sum(fit$beta[, length(fit$lambda)] != 0))

for (name in rownames(shapes)) {
  d <- load_input(name); wide <- ncol(d$x) > nrow(d$x)
  cox <- function() coxph.fit(d$x, d$surv, NULL, NULL, NULL, coxph.control(), NULL, "efron", NULL, resid = FALSE)
  if (!wide) report("cox", d, "survival::coxph.fit", cox)
  # conda-forge has no mfp. With it, R's study takes as long as about 3 million of these calls.
  if (name == "panel") report("study", list(name = "sepsis"), "3 million coxph.fit calls", cox, times = 3e6)
  if (name == "panel") report("backward_aic", d, "MASS::stepAIC", function() MASS::stepAIC(coxph(d$surv ~ ., data.frame(d$x)), trace = 0))
  if (name %in% c("panel", "registry")) report("harrell", d, "survival::concordancefit", function() concordancefit(d$surv, d$y, reverse = TRUE, std.err = FALSE, timefix = FALSE))
  if (name %in% c("panel", "registry")) report("uno", d, "survival::concordancefit", function() concordancefit(d$surv, d$y, timewt = "n/G2", reverse = TRUE, std.err = FALSE, timefix = FALSE))
  if (name == "registry") next
  grid <- max(abs(score(d, numeric(ncol(d$x))))) * (if (wide) 0.05 else 0.001)^seq(0, 1, length.out = 100)
  report("cox_lasso_path", d, "glmnet", function() glmnet(d$x, d$surv, "cox", lambda = grid, cox.ties = "efron"), worst_kkt(d))
  report("cox_lasso_cv", d, "cv.glmnet", function() cv.glmnet(d$x, d$surv, family = "cox", lambda = grid, foldid = d$fold, cox.ties = "efron"))
  report("cox_elastic_net_path", d, "glmnet", function() glmnet(d$x, d$surv, "cox", alpha = 0.5, lambda = 2 * grid, cox.ties = "efron"))
  ridge_grid <- 10 * ncol(d$x) * mean(d$surv[, 2]) * (if (sum(d$surv[, 2]) >= 5 * ncol(d$x)) 1e-6 else 1e-4)^seq(0, 1, length.out = 100)
  report("cox_ridge_path", d, "glmnet", function() glmnet(d$x, d$surv, "cox", alpha = 0, lambda = ridge_grid, cox.ties = "efron"))
  if (name == "panel") next
  report("lasso_path", d, "glmnet (100-point grid)", function() glmnet(d$x, d$y))
  report("lasso_cv", d, "cv.glmnet (100-point grid)", function() cv.glmnet(d$x, d$y, foldid = d$fold))
  report("elastic_net_path", d, "glmnet", function() glmnet(d$x, d$y, alpha = 0.5, lambda.min.ratio = if (wide) 0.01 else 0.001))
  if (!wide) report("least_squares", d, "lm.fit", function() lm.fit(cbind(1, d$x), d$y))
}
