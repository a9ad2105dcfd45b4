# ---- How well twins predict their people ----

averaged <- function(values, keys) {
  kept <- !is.na(values)
  if (any(kept)) vapply(split(values[kept], keys[kept]), mean, 0) else numeric()
}
persons <- as.character(participants$unit)

twins <- function() stack_rows(Filter(function(sample) sample$twins, model_samples), function(sample) {
  stack_rows(names(outcomes), function(id) {
    outcome <- outcomes[[id]]
    guess <- averaged(value_of(sample, outcome), sample$unit)[persons]
    own <- value_of(participants, outcome)
    kept <- which(!is.na(own) & !is.na(guess))
    if (length(kept) == 0) return(NULL)
    if (!is.na(outcome$option)) {
      chosen <- people[[outcome$items]]
      hits <- averaged(sample$answers[[outcome$items]] == chosen[sample$unit], sample$unit)
    }
    w <- participants$weight
    twin_w <- averaged(sample$weight, sample$unit)[persons]
    scores <- stack_rows(kept, function(i) {
      others <- setdiff(kept[condition[kept] == condition[i] & w[kept] > 0], i)
      if (length(others) == 0) return(c(NA, NA))
      if (is.na(outcome$option)) {
        usual <- quantile_of(participants, list(y = own[others], w = w[others]), 0.5)
        return(1 - abs(own[i] - c(guess[[i]], usual)) / outcome$width)
      }
      counts <- tapply(w[others], chosen[others], sum)
      c(hits[[persons[i]]], mean(names(counts)[counts >= max(counts) - 1e-12 * sum(counts)] == chosen[i]))
    })
    within <- function(x) x[kept] - ave(x[kept], condition[kept])
    r_within <- if (length(kept) - length(unique(condition[kept])) >= 3) suppressWarnings(cor(within(own), within(guess))) else NA
    n <- length(kept)
    r <- suppressWarnings(cor(own[kept], guess[kept]))
    bounds <- if (n > 3) tanh(atanh(r) + qnorm(c(0.025, 0.975)) / sqrt(n - 3)) else c(NA, NA)
    data.frame(outcome = id, sample$setup, n, r, ci_low = bounds[1], ci_high = bounds[2],
               accuracy = weighted.mean(scores[, 1], w[kept], na.rm = TRUE),
               baseline_accuracy = weighted.mean(scores[, 2], w[kept], na.rm = TRUE),
               sd_ratio = sd(guess[kept]) / sd(own[kept]), r_within,
               mean_gap = weighted.mean(guess[kept], twin_w[kept]) - weighted.mean(own[kept], w[kept]), row.names = NULL)
  })
})

check_table("twins", c("outcome", setup_columns), twins())
