# ---- The weights, raked afresh from the population's margins ----

# Cuts weights to `most`, and scales the others so that the mean is 1.
trim_weights <- function(w, most) {
  scale <- length(w) / sum(w)
  capped <- 0
  repeat {
    over <- w * scale >= most
    if (sum(over) <= capped) return(pmin(most, w * scale))
    capped <- sum(over)
    scale <- (length(w) - capped * most) / sum(w[!over])
  }
}

# A target is some rows, and the share of all weight that they should have. NULL if no weights meet the targets.
rake_weights <- function(start, targets, most) {
  adjust <- function(w) {
    for (target in targets) w[target$rows] <- w[target$rows] * target$share * length(w) / sum(w[target$rows])
    w
  }
  settle <- function(w, step, least = 0) {
    for (round in 1:1000) {
      before <- w
      w <- step(w)
      if (any(w < least)) return(before)
      if (all(abs(w - before) <= 1e-12 * w)) break
    }
    w
  }
  if (any(vapply(targets, function(target) length(target$rows) == 0, NA))) return(NULL)
  free <- trim_weights(settle(start / mean(start), adjust), Inf)
  for (target in targets) if (abs(sum(free[target$rows]) / length(free) - target$share) > 1e-6 * target$share) return(NULL)
  if (all(free <= most)) free else settle(trim_weights(free, most), function(w) trim_weights(adjust(w), most), free / 10)
}

local({
  number_column <- function(name) if (is.null(people[[name]])) rep(NA_real_, nrow(people)) else as.numeric(people[[name]])
  imported <- number_column(starting_weight_column)
  counting <- which(is.na(imported) | imported > 0)
  start <- imported[counting]
  start[is.na(start)] <- if (all(is.na(start))) 1 else mean(start, na.rm = TRUE)
  answer_to <- function(columns) Reduce(function(a, b) ifelse(is.na(a), b, a), people[counting, columns, drop = FALSE])

  # `place` is each row's category. Those in none, or in one with a share of 0, together keep their part of the sample.
  targets_of <- function(rows, place, shares, whole) {
    place[place %in% which(shares == 0)] <- NA
    kept <- sum(start[rows[is.na(place)]]) / sum(start[rows])
    c(lapply(which(shares > 0), function(k) list(rows = rows[place %in% k], share = whole * (1 - kept) * shares[k])),
      if (anyNA(place)) list(list(rows = rows[is.na(place)], share = whole * kept)))
  }
  category_in <- function(margin, given) {
    if (!is.null(margin$options)) return(match(given, margin$options))
    given <- as.numeric(given)
    ifelse(given < margin$from[1] | given > margin$to, NA, findInterval(given, margin$from))
  }

  group <- if (length(population_by) > 0) match(answer_to(population_by), field(population, "id")) else rep(1, length(start))
  targets <- targets_of(seq_along(start), group, field(population, "share"), 1)
  for (k in seq_along(population)) for (margin in population[[k]]$margins) {
    rows <- targets[[k]]$rows
    targets <- c(targets, targets_of(rows, category_in(margin, answer_to(margin$columns)[rows]), margin$shares, targets[[k]]$share))
  }
  raked <- rake_weights(start, targets, max_weight)
  if (is.null(raked)) cat("\nThe people cannot be raked to the population, so no result is weighted to it.\n")

  weight <- if (is.null(raked)) imported else replace(imported, counting, raked)
  given <- number_column(weight_column)
  same <- ifelse(is.na(weight) | is.na(given), is.na(weight) & is.na(given), abs(given - weight) <= 1e-7 * weight)
  for (i in head(which(!same), 20)) cat("Differs: weight of", people[["id"]][i], "is", given[i], "but R gives", weight[i], "\n")
  cat(sprintf("\nparticipants.csv: %d of %d values agree.\n", sum(same), length(same)))
  compared <<- compared + length(same)
  if (!all(same)) disagreeing <<- c(disagreeing, "participants")

  if (!is.null(raked)) check_table("weights", "group", stack_rows(c(0, if (length(population_by) > 0) seq_along(population)), function(k) {
    w <- if (k == 0) raked else raked[group %in% k]
    data.frame(group = if (k == 0) NA else population[[k]]$id, n = length(w), design_effect = mean(w^2) / mean(w)^2,
               effective_n = sum(w)^2 / sum(w^2), min = min(w), max = max(w))
  }))
})
