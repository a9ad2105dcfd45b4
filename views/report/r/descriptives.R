# ---- Means and medians ----

describe <- function(sample) gather(names(scores), function(id) {
  values <- score_of(sample$answers, scores[[id]])
  plain <- if (sample$weighted) in_conditions(sample$unweighted, values)
  Map(function(cell, place) {
    names <- c(sample$setup, score = id, condition = conditions[place],
               unweighted_estimate = if (sample$weighted) mean(plain[[place]]$y) else NA)
    if (length(cell$y) == 0) return(c(names, n = 0))
    own <- mean_of(cell)
    c(names, n = length(cell$y), mean = own$value, sd = own$sd, median = quantile_of(sample, cell, 0.5),
      if (sample$name == participants$name)
        c(infer(list(own))[c("ci_low", "ci_high")], q1 = quantile_of(sample, cell, 0.25), q3 = quantile_of(sample, cell, 0.75)))
  }, in_conditions(sample, values), seq_along(conditions))
})

described <- if (nrow(people) > 0) as_table(describe(participants))
check_table("descriptives", c("score", "condition"), described[setdiff(names(described), setup_columns)])
check_table("comparison", c(setup_columns, "score", "condition"), as_table(gather(model_samples, describe)))
