# ---- Consistency over repeats ----

# A unit is an item, in a condition and for a persona, that was readable in every repeat. Fleiss (1971); Krippendorff (2011), interval.
consistency <- function(rows) {
  m <- length(unique(respondents[["repeat"]][rows]))
  groups <- Filter(function(group) length(group) == m, split(rows, paste(persona, respondents$condition)[rows]))
  if (m < 2 || length(groups) == 0) return(NULL)
  units <- na.omit(stack_rows(groups, function(group) t(answered[group, , drop = FALSE])))
  if (nrow(units) == 0) return(NULL)
  counts <- table(row(units), units)
  chance <- sum((colSums(counts) / sum(counts))^2)
  ratings <- units[items[rownames(units)] == measured & items_share_unit, , drop = FALSE]
  storage.mode(ratings) <- "double"
  within <- if (nrow(ratings) > 0) apply(ratings, 1, var) else NA_real_
  data.frame(consistency_rate = mean(rowSums(counts > 0) == 1), mean_sd = mean(sqrt(within)),
             fleiss_kappa = (mean((rowSums(counts^2) - m) / (m * (m - 1))) - chance) / (1 - chance),
             krippendorff_alpha = 1 - mean(within) / var(c(ratings)))
}

check_table("consistency", setup_columns, by_setup(consistency))
