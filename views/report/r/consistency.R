# ---- Consistency over repeats ----

# A unit is an item, in a condition and for a persona, that was readable in every repeat. Fleiss (1971); Krippendorff (2011), interval.
consistency <- function(sample) {
  rows <- sample$rows
  m <- length(unique(respondents[["repeat"]][rows]))
  groups <- Filter(function(group) length(group) == m, split(rows, paste(persona, respondents$condition)[rows]))
  if (m < 2 || length(groups) == 0) return(NULL)
  units <- stack_rows(groups, function(group) t(answered[group, repeated_items, drop = FALSE]))
  w <- rep(sample$weight[match(vapply(groups, min, 0), rows)], each = length(repeated_items))[complete.cases(units)]
  units <- na.omit(units)
  if (nrow(units) == 0) return(NULL)
  # An option whose id is a number is not the same answer as that number on a scale.
  counts <- table(row(units), paste(items[rownames(units)] == "category", units))
  chance <- sum((colSums(counts) / sum(counts))^2)
  rated <- items[rownames(units)] == measured & items_share_unit
  ratings <- units[rated, , drop = FALSE]
  storage.mode(ratings) <- "double"
  within <- if (nrow(ratings) > 0) apply(ratings, 1, var) else NA_real_
  data.frame(consistency_rate = weighted.mean(rowSums(counts > 0) == 1, w),
             mean_sd = if (any(rated)) weighted.mean(sqrt(within), w[rated]) else NA,
             fleiss_kappa = (mean((rowSums(counts^2) - m) / (m * (m - 1))) - chance) / (1 - chance),
             krippendorff_alpha = 1 - mean(within) / var(c(ratings)))
}

check_table("consistency", setup_columns, by_setup(consistency))
