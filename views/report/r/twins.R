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
    scores <- stack_rows(kept, function(i) {
      others <- setdiff(kept[condition[kept] == condition[i]], i)
      if (length(others) == 0) return(c(NA, NA))
      if (is.na(outcome$option)) return(1 - abs(own[i] - c(guess[[i]], median(own[others]))) / outcome$width)
      counts <- table(chosen[others])
      c(hits[[persons[i]]], mean(names(counts)[counts == max(counts)] == chosen[i]))
    })
    n <- length(kept)
    r <- suppressWarnings(cor(own[kept], guess[kept]))
    bounds <- if (n > 3) tanh(atanh(r) + qnorm(c(0.025, 0.975)) / sqrt(n - 3)) else c(NA, NA)
    data.frame(outcome = id, sample$setup, n, r, ci_low = bounds[1], ci_high = bounds[2],
               accuracy = mean(scores[, 1], na.rm = TRUE), baseline_accuracy = mean(scores[, 2], na.rm = TRUE),
               sd_ratio = sd(guess[kept]) / sd(own[kept]), mean_gap = mean(guess[kept] - own[kept]), row.names = NULL)
  })
})

check_table("twins", c("outcome", setup_columns), twins())
