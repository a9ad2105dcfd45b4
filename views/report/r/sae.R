# ---- Sum of absolute errors ----

medians <- function(sample, id) {
  vapply(in_conditions(sample, score_of(sample$answers, scores[[id]])), quantile_of, 0, sample = sample, p = 0.5)
}

# The sum, over scores and conditions, of the distance between the people's median and a setup's.
sae <- function() {
  reference <- sapply(names(scores), medians, sample = participants)
  unit <- rep(if (one_unit) 1 else sapply(scored, people_sd), each = length(conditions))
  as_table(lapply(model_samples, function(sample) {
    c(sample$setup, sae = sum(abs(sapply(names(scores), medians, sample = sample) - reference) / unit))
  }))
}

if (against_people) check_table("sae", setup_columns, sae())
