# ---- Estimates and their intervals ----

# A statistic has a value, and for each unit an influence on it, whose squares add up to its variance. An estimate is a
# list of statistics, each with a multiplier `k`. `noise` bounds the error from floating point.
statistic <- function(value, unit, influence, df, noise, kind = "sampled") {
  list(value = value, unit = unit, influence = influence, df = df, noise = noise, kind = kind, k = 1, added = 0,
       range = c(-Inf, Inf), constant = FALSE)
}
times <- function(estimate, k) Map(function(one, k) replace(one, "k", one$k * k), estimate, k)
sum_by <- function(x, unit) c(rowsum(x, unit, reorder = FALSE))
noise_in <- function(estimate) sum(abs(field(estimate, "k")) * field(estimate, "noise"))

range_of <- function(estimate) rowSums(vapply(estimate, function(one) {
  if (one$k == 0 || one$kind == "fixed") rep(one$k * one$value, 2) else sort(one$k * one$range)
}, c(0, 0)))

# Where Kish's effective number of units is under 30, it replaces n in the degrees of freedom and in the small-sample
# factor, which `inflation` changes to that end. Under 1 degree of freedom there is no interval.
small_sample <- function(w, unit) {
  w <- sum_by(w, unit) / sum_by(w^0, unit)
  n <- length(w)
  effective <- round(sum(w)^2 / sum(w^2), 9)
  thin <- effective < min(n, 30)
  c(effective = effective, thin = thin, df = if (thin) max(effective - 1, 1e-16) else n - 1,
    inflation = if (thin) (1 - 1 / n) / (1 - 1 / max(2, effective)) else 1)
}

# The mean and SD of survey::svymean and svyvar, clustered by unit. Without weights they are the usual ones.
mean_of <- function(cell, kind = "sampled") {
  noise <- 1e-14 * max(abs(cell$y))
  value <- weighted.mean(cell$y, cell$w)
  deviation <- (cell$y - value) * (diff(range(cell$y)) > noise)
  n <- length(unique(cell$unit))
  size <- small_sample(cell$w, cell$unit)
  influence <- sum_by(cell$w * deviation / sum(cell$w), cell$unit) * if (n > 1) sqrt(size[["inflation"]] * n / (n - 1)) else 0
  rows <- length(deviation)
  c(statistic(value, unique(cell$unit), influence, size[["df"]], noise, kind),
    sd = if (rows > 1) sqrt(weighted.mean(deviation^2, cell$w) * rows / (rows - 1)) else NA)
}

# As survey::svyquantile with qrule = "school" if the sample has weights, and as quantile() if not.
quantile_of <- function(sample, cell, p) {
  if (!sample$weighted || length(cell$y) == 0) return(quantile(cell$y, p, names = FALSE))
  passed <- cumsum(cell$w[order(cell$y)]) / sum(cell$w)
  mean(sort(cell$y)[c(which(passed >= p - 1e-12)[1], which(passed >= p + 1e-12)[1])])
}

pooled_sd <- function(means) {
  means <- Filter(function(one) one$kind != "fixed" && !is.na(one$sd), means)
  df <- lengths(lapply(means, `[[`, "unit")) - 1
  squares <- sum(field(means, "sd")^2 * df)
  if (squares > 0) sqrt(squares / sum(df)) else NA
}

in_conditions <- function(sample, values) lapply(conditions, function(id) cell_of(sample, values, sample$who$condition == id))
condition_means <- function(sample, values) vapply(in_conditions(sample, values), function(cell) weighted.mean(cell$y, cell$w), 0)
people_sd <- function(values) pooled_sd(lapply(Filter(function(cell) length(cell$y) > 0, in_conditions(participants, values)), mean_of))

# The places of the cells or statistics that share units, directly or through others. Different sets are independent.
paired_sets <- function(parts) {
  if (length(parts) == 1) return(list(1))
  set <- seq_along(parts)
  last <- integer(most_units)
  for (i in seq_along(parts)) {
    set[set %in% set[unique(last[parts[[i]]$unit])]] <- i
    last[parts[[i]]$unit] <- i
  }
  unname(split(seq_along(parts), set))
}

at_least <- function(one, variance) replace(one, "added", max(0, variance - sum(one$influence^2)))

# A weighted or adjusted share has no added success and failure. If fewer than five gave the rarer answer, its variance
# is at least what it would be with them, at Kish's effective size.
rare_share_variance <- function(share, w) {
  n <- sum(w)^2 / sum(w^2)
  centre <- (n * share + 1) / (n + 2)
  if (n * min(share, 1 - share) < 5 - 1e-9) centre * (1 - centre) / (n + 2) else 0
}

# The means of a contrast's cells, or NULL if one is empty. Cells that share units keep only those that are in all.
cell_means <- function(sample, cells, share, pooled = FALSE, repeatable = FALSE) {
  for (set in paired_sets(cells)) if (length(set) > 1) {
    complete <- Reduce(intersect, lapply(cells[set], `[[`, "unit"))
    cells[set] <- lapply(cells[set], function(cell) lapply(cell, `[`, cell$unit %in% complete))
  }
  if (any(lengths(lapply(cells, `[[`, "y")) == 0)) return(NULL)
  Map(cell = cells, repeatable = repeatable, function(cell, repeatable) {
    fixed <- repeatable && !pooled && all(cell$y == cell$y[1])
    if (pooled) cell$unit <- cluster_of(sample, cell$unit)
    own <- mean_of(cell, if (fixed) "fixed" else if (share && !sample$weighted) "share" else "sampled")
    if (share) own$range <- c(0, 1)
    own$least <- if (share && !fixed) rare_share_variance(own$value, cell$w) else 0
    if (sample$weighted) at_least(own, own$least) else own
  })
}

point_of <- function(estimate) {
  value <- sum(field(estimate, "k") * field(estimate, "value"))
  if (abs(value) <= noise_in(estimate)) 0 else value
}

units_in <- function(estimate) length(unique(field(estimate, "unit")))

# The variance that the answers themselves show, and the same with any floors.
squares_of <- function(estimate) {
  squares <- sum(sum_by(unlist(lapply(estimate, function(one) one$k * one$influence)), field(estimate, "unit"))^2)
  if (sqrt(squares) > noise_in(estimate)) squares else 0
}
variance_of <- function(estimate) squares_of(estimate) + sum(field(estimate, "k")^2 * field(estimate, "added"))

# Two further units answer every share by tossing a coin, which adds one success and one failure to each
# (Agresti and Caffo, 2000; Agresti and Min, 2005).
with_coin_tosses <- function(set) {
  is_share <- field(set, "kind") == "share"
  shares <- set[is_share]
  if (length(shares) == 0) return(c(shift = 0, variance = variance_of(set)))
  k <- field(shares, "k")
  n <- lengths(lapply(shares, `[[`, "unit"))
  centre <- (n * field(shares, "value") + 1) / (n + 2)
  set[is_share] <- Map(function(one, n, centre) {
    y <- one$value + one$influence * sqrt(n * (n - 1))
    replace(one, "influence", list((y - centre) / (n + 2)))
  }, shares, n, centre)
  tosses <- sum(k * (0.5 - centre) / (n + 2))^2 + sum((k / (n + 2))^2) / 4
  c(shift = sum(k * (centre - field(shares, "value"))), variance = variance_of(set) + 2 * tosses)
}

# Independent sets are combined by Welch-Satterthwaite. Shares have a normal interval, and a constant has none.
# An interval holds its estimate and ends where the possible values do. Answers that vary nowhere give no p.
infer <- function(estimate, range = range_of(estimate)) {
  sets <- vapply(paired_sets(estimate), function(places) {
    set <- estimate[places]
    df <- field(set, "df")
    kind <- field(set, "kind")
    c(with_coin_tosses(set), varies = squares_of(set) > 0 && !all(field(set, "constant")),
      df = min(ifelse(kind == "fixed" | kind == "share" & df > 0, Inf, df)))
  }, c(shift = 0, variance = 0, varies = 0, df = 0))
  se <- if (all(sets["df", ] >= 1)) sqrt(sum(sets["variance", ])) else NA
  result <- list(n = units_in(estimate), estimate = point_of(estimate), se = se, df = NA, ci_low = NA, ci_high = NA, p = NA)
  if (!isTRUE(se > 0)) return(result)
  df <- se^4 / sum(sets["variance", ]^2 / sets["df", ])
  centre <- result$estimate + sum(sets["shift", ])
  modifyList(result, list(df = df, ci_low = min(result$estimate, max(range[1], centre - qt(0.975, df) * se)),
                          ci_high = max(result$estimate, min(range[2], centre + qt(0.975, df) * se)),
                          p = if (any(sets["varies", ] > 0)) 2 * pt(-abs(centre / se), df) else NA))
}

# The degrees of freedom that weights leave to a contrast `k` of cells, which are the columns of `sizes`.
contrast_df <- function(sizes, k, clustered) {
  named <- abs(k) > 1e-7 * max(abs(k))
  df <- sizes["df", named]
  variance <- k[named]^2 / sizes["effective", named]
  if (!any(sizes["thin", named] > 0)) Inf else if (clustered || min(df) < 1) min(df) else sum(variance)^2 / sum(variance^2 / df)
}

# A regression's contrast, with what only the means of its cells can tell.
of_cells <- function(own, means, range) modifyList(own, list(
  df = if (any(field(means, "df") == 0)) 0 else own$df, constant = !any(field(means, "sd") > 0, na.rm = TRUE), range = range))

# Fits y on the columns of x, or gives NULL if they are collinear. `contrast` turns weights on the coefficients into a
# statistic, with the errors of sandwich::vcovHC(type = "HC2") or, if clustered, of vcovCL(type = "HC1"). Each row has the
# inflation of its `cell`. For a slope, all rows are one cell.
regression <- function(y, x, w, unit, clustered) {
  fit <- lm(y ~ 0 + x, weights = w / mean(w), tol = 1e-5)
  if (anyNA(coef(fit))) return(NULL)
  w <- weights(fit)
  noise <- 1e-13 * max(abs(y))
  residual <- unname(residuals(fit)) * any(abs(residuals(fit)) > 100 * noise)
  bread <- chol2inv(qr.R(fit$qr))
  clusters <- length(unique(unit))
  rest <- if (!clustered) 1 - w * rowSums(x %*% bread * x)
  factor <- if (clustered) clusters / (clusters - 1) * (length(y) - 1) / fit$df.residual else ifelse(rest > 1e-10, 1 / rest, NA)
  contrast <- function(weights, cell = rep(1, length(y))) {
    direction <- bread %*% weights
    pull <- c(x %*% direction)
    cell <- match(cell, unique(cell))
    sizes <- sapply(split(seq_along(y), cell), function(rows) small_sample(w[rows], unit[rows]))
    scores <- w * residual * sqrt(factor * unname(sizes["inflation", cell]))
    influence <- sum_by(ifelse(abs(pull) > 1e-10 * max(abs(direction)), pull * scores, 0), unit)
    df <- if (fit$df.residual == 0 || !all(is.finite(influence))) 0 else if (clustered) clusters - 1 else fit$df.residual
    df <- min(df, contrast_df(sizes, if (max(cell) > 1) sum_by(pull * w, cell) else 1, clustered))
    statistic(sum(weights * coef(fit)), unique(unit), if (df > 0) influence else numeric(clusters), df, noise)
  }
  list(coefficients = unname(coef(fit)), bread = bread, residuals = residual * sqrt(w), df = fit$df.residual, contrast = contrast)
}

indicators <- function(x, levels) 1 * outer(x, levels, "==")
