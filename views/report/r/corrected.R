# ---- Corrected estimates: prediction-powered inference (Angelopoulos, Duchi and Zrnic, 2023) ----

# The share of (further personas - twins) that gives the least variance: the covariance of the people's mean and the
# twins', over the variance of that difference with the SD of twins and further personas pooled. It stops where it
# would carry a share past 0 or 1.
best_lambda <- function(human, twins, further) {
  if (!isTRUE(twins$sd > 0) || min(human$df, twins$df, further$df) < 1) return(0)
  covariance <- sum(human$influence * twins$influence[match(human$unit, twins$unit)], na.rm = TRUE)
  per_variance <- function(one) if (one$sd > 0) variance_of(list(one)) / one$sd^2 else 1 / length(one$unit)
  shift <- further$value - twins$value
  most <- if (shift == 0) 1 else (human$range[1 + (shift > 0)] - human$value) / shift
  min(1, most, max(0, covariance / (pooled_sd(list(twins, further))^2 * (per_variance(twins) + per_variance(further)))))
}

# `trio` has the samples of people, twins and further personas.
corrected_contrast <- function(trio, outcome, terms) {
  means_in <- function(sample, among = TRUE) {
    values <- level_values(sample, outcome)
    cells <- lapply(terms, function(cell) cell_of(sample, values[[cell$level]], among & in_cell(sample, cell)))
    cell_means(sample, cells, outcome$share, pooled = !is.na(terms[[1]]$draw))
  }
  human <- means_in(trio$people)
  twins <- means_in(trio$twins, !is.na(trio$twins$who$twin_of))
  further <- means_in(trio$further, is.na(trio$further$who$twin_of))
  if (is.null(human) || is.null(twins) || is.null(further)) return(NULL)
  # Twins and further personas that differ this clearly are not from one population.
  if (any(mapply(function(f, g) infer(times(list(g, f), c(1, -1)))$p < 1e-4, twins, further), na.rm = TRUE)) return(NULL)
  k <- field(terms, "weight")
  lambda <- mapply(best_lambda, human, twins, further)
  used <- lambda > 0
  own <- infer(c(times(human, k), times(c(further[used], twins[used]), c((k * lambda)[used], -(k * lambda)[used]))),
               range_of(times(human, k)))
  alone <- infer(times(human, k))
  model <- means_in(trio$further)
  is_contrast <- !is.na(terms[[1]]$contrast)
  c(own[c("estimate", "se", "ci_low", "ci_high")], list(
    p = if (is_contrast) own$p else NA, lambda = if (is_contrast) NA else lambda, n = alone$n, further = units_in(further),
    people_estimate = alone$estimate, people_se = alone$se, people_ci_low = alone$ci_low, people_ci_high = alone$ci_high,
    model_estimate = if (is.null(model)) NA else point_of(times(model, k)),
    worth = if (isTRUE(alone$se > 0)) alone$n * (alone$se / own$se)^2 else NA))
}

corrected_rows <- function(pair) {
  trio <- list(people = participants, twins = model_samples[[pair[1]]], further = model_samples[[pair[2]]])
  plain <- lapply(trio, function(sample) if (sample$weighted) sample$unweighted else sample)
  row <- function(id, outcome, terms) {
    contrast <- terms[[1]]$contrast
    found <- corrected_contrast(trio, outcome, terms)
    c(list(outcome = id, condition = if (is.na(contrast)) terms[[1]]$condition else NA, contrast = contrast), trio$twins$setup, found,
      unweighted_estimate = if (!is.null(found) && any(field(trio, "weighted"))) corrected_contrast(plain, outcome, terms)$estimate)
  }
  means <- gather(names(outcomes), function(id) lapply(conditions, function(condition) {
    row(id, list(levels = list(outcomes[id]), share = !is.na(outcomes[[id]]$option)),
        list(list(contrast = NA, condition = condition, draw = NA, level = 1, weight = 1)))
  }))
  c(means, gather(names(contrasted), function(id) {
    design <- designs[[contrasted[[id]]$design]]
    lapply(contrasts_of(design[is.na(design$at), ]), function(terms) row(id, contrasted[[id]], terms))
  }))
}

check_table("corrected", c("outcome", "condition", "contrast", setup_columns), as_table(gather(predictions, corrected_rows)), whole = TRUE)
