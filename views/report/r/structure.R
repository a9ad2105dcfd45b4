# ---- Reliability and structure of models' answers ----

# The items of the scores `some`, reverse-scored and averaged over a persona's repeats, for respondents who answered
# all.
complete_items <- function(sample, some) {
  items <- do.call(cbind, lapply(some, function(score) keyed_items(sample$answers, score)))
  items <- items[, !duplicated(colnames(items)), drop = FALSE]
  unit <- paste(sample$unit, sample$who$condition)
  na.omit(rowsum(items, unit, na.rm = TRUE) / rowsum(1 * !is.na(items), unit))
}

model_alpha <- function() stack_rows(model_samples, function(sample) by_score(function(id) {
  items <- complete_items(sample, scores[id])
  k <- ncol(items)
  if (k > 1 && nrow(items) >= least_for_structure) data.frame(
    score = id, sample$setup, alpha = k / (k - 1) * (1 - sum(apply(items, 2, var)) / var(rowSums(items))), row.names = NULL)
}))

components <- function(items) {
  found <- eigen(cor(items), symmetric = TRUE)
  first <- seq_along(scores)
  if (isTRUE(found$values[length(scores)] > 1e-10)) sweep(found$vectors[, first, drop = FALSE], 2, sqrt(found$values[first]), "*")
}

# Kaiser's (1958) rotations of two components at a time. stats::varimax can stop far short of convergence.
rotated <- function(loadings) {
  lengths <- sqrt(rowSums(loadings^2))
  x <- loadings / ifelse(lengths > 0, lengths, 1)
  if (ncol(x) > 1) for (sweep in 1:2000) {
    before <- x
    for (pair in combn(ncol(x), 2, simplify = FALSE)) {
      z <- complex(real = x[, pair[1]], imaginary = x[, pair[2]])
      z <- z * exp(-1i * Arg(sum(z^4) - sum(z^2)^2 / length(z)) / 4)
      x[, pair] <- c(Re(z), Im(z))
    }
    if (max(abs(x - before)) < 1e-13) break
  }
  x <- x * lengths
  x[, order(-colSums(x^2)), drop = FALSE]
}

structures <- function() {
  human <- complete_items(participants, scores)
  loadings <- components(human)
  if (is.null(loadings)) return(NULL)
  target <- rotated(loadings)
  stack_rows(model_samples, function(sample) {
    items <- complete_items(sample, scores)
    own <- if (nrow(items) >= least_for_structure && all(apply(items, 2, var) > 0)) components(items)
    if (is.null(own)) return(NULL)
    turn <- svd(crossprod(own, target))
    own <- own %*% turn$u %*% t(turn$v)
    data.frame(sample$setup, component = seq_along(scores),
               congruence = colSums(own * target) / sqrt(colSums(own^2) * colSums(target^2)),
               correlation_difference = mean(abs(as.dist(cor(items) - cor(human)))), row.names = NULL)
  })
}

check_table("model_reliability", c("score", setup_columns), model_alpha())
check_table("structure", c(setup_columns, "component"), structures())
