# ---- Reliability and structure of each sample's answers ----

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

# McDonald's omega total. Each loading in turn is set to leave the least squared residuals, until none moves (minres).
omega_of <- function(items) {
  r <- suppressWarnings(cor(items))
  if (anyNA(r) || ncol(r) > most_items) return(NA)
  loadings <- with(eigen(r, symmetric = TRUE), vectors[, 1] * sqrt(values[1]))
  for (sweep in 1:5000) {
    before <- loadings
    for (i in seq_along(loadings)) loadings[i] <- if (any(loadings[-i] != 0)) sum(loadings[-i] * r[i, -i]) / sum(loadings[-i]^2) else 0
    if (max(abs(loadings - before)) < 1e-12)
      return(if (max(abs(loadings)) <= 1 + 1e-9 && sum(r) >= 1e-12) min(1, 1 - sum(1 - loadings^2) / sum(r)) else NA)
  }
  NA
}

omegas <- function() stack_rows(samples, function(sample) by_score(function(id) {
  items <- complete_items(sample, scores[id])
  if (ncol(items) >= 3 && nrow(items) >= least_for_structure) data.frame(score = id, sample$setup, omega = omega_of(items))
}))

score_correlations <- function(ids) as_table(gather(samples, function(sample) {
  values <- do.call(cbind, lapply(scores[ids], score_of, wide = sample$answers))
  unit <- paste(sample$unit, sample$who$condition)
  values <- rowsum(values, unit, na.rm = TRUE) / rowsum(1 * !is.na(values), unit)
  Filter(length, combn(ids, 2, simplify = FALSE, FUN = function(pair) {
    both <- na.omit(values[, pair, drop = FALSE])
    if (nrow(both) < least_for_structure) return(list())
    r <- if (all(apply(both, 2, sd) > 1e-12)) cor(both)[1, 2] else NA
    c(sample$setup, a = pair[1], b = pair[2], n = nrow(both), r = r)
  }))
}))

components <- function(items) if (nrow(items) >= least_for_structure && all(apply(items, 2, var) > 0)) {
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
  x <- sweep(x, 2, ifelse(colSums(x) < 0, -1, 1), "*")
  x[, order(-colSums(x^2)), drop = FALSE]
}

# Each sample's loadings, turned onto the people's (Procrustes) where people have any.
solutions <- function() {
  items <- lapply(samples, complete_items, scores)
  found <- lapply(items, components)
  target <- if (!is.null(found[[1]])) rotated(found[[1]])
  Map(function(sample, items, own) {
    turned <- if (is.null(own)) NULL else if (is.null(target)) rotated(own) else own %*% with(svd(crossprod(own, target)), u %*% t(v))
    list(setup = sample$setup, items = items, loadings = turned)
  }, samples, items, found)
}

congruences <- function(human, models) if (!is.null(human$loadings)) stack_rows(models, function(own) if (!is.null(own$loadings)) {
  data.frame(own$setup, component = seq_along(scores),
             congruence = colSums(own$loadings * human$loadings) / sqrt(colSums(own$loadings^2) * colSums(human$loadings^2)),
             correlation_difference = mean(abs(as.dist(cor(own$items) - cor(human$items)))))
})

loading_rows <- function(own) if (!is.null(own$loadings)) {
  data.frame(own$setup, component = c(col(own$loadings)), item = colnames(own$items), loading = c(own$loadings))
}

solved <- if (any(c("structure", "loadings") %in% exported)) solutions()
check_table("model_reliability", c("score", setup_columns), model_alpha())
check_table("omega", c("score", setup_columns), omegas())
check_table("score_correlations", c(setup_columns, "a", "b"),
            score_correlations(intersect(names(scores), unlist(read_export("score_correlations")[c("a", "b")]))))
check_table("structure", c(setup_columns, "component"), congruences(solved[[1]], solved[-1]))
check_table("loadings", c(setup_columns, "component", "item"), stack_rows(solved, loading_rows))
