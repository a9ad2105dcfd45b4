# ---- Conjoints: average marginal component effects (Hainmueller, Hopkins and Yamamoto, 2014) ----

# A row for each profile that was judged, with the answer in `y` and the attributes' values in `shown`.
profile_rows <- function(sample, design, outcome, among) {
  kept <- which(among & sample$weight > 0)
  tasks <- seq_len(nrow(design$draws))
  y <- unlist(lapply(tasks, function(i) {
    given <- sample$answers[[outcome$variables[i]]][kept]
    as.numeric(if (is.null(given)) rep(NA, length(kept)) else if (outcome$options[i] == "") given else given == outcome$options[i])
  }))
  shown <- Map(function(draws, values) {
    given <- unlist(lapply(draws, function(id) design_column(sample$who, id, "draw")[kept]))
    values[match(given, values)]
  }, design$draws, design$values)
  complete <- Reduce(`&`, lapply(shown, Negate(is.na)), !is.na(y))
  rows <- rep(kept, length(tasks))[complete]
  list(y = y[complete], w = sample$weight[rows], unit = sample$cluster[rows], shown = lapply(shown, `[`, complete))
}

joined <- function(columns) do.call(paste, c(unname(columns), sep = "|"))

# Attributes that are drawn together are one factor of the regression, whose levels are their combinations.
blocks_of <- function(design) {
  free <- setdiff(names(design$values), unlist(lapply(design$ties, function(tie) names(tie$values))))
  c(design$ties, lapply(free, function(id) list(values = design$values[id], chance = rep(1, length(design$values[[id]])))))
}

# Each factor's first level in the data has no column.
profile_fit <- function(rows, blocks) {
  shown <- lapply(blocks, function(block) joined(rows$shown[names(block$values)]))
  levels <- lapply(shown, unique)
  x <- do.call(cbind, c(list(rep(1, length(rows$y))), Map(function(own, all) indicators(own, all[-1]), shown, levels)))
  list(levels = levels, shown = shown, fit = regression(rows$y, x, rows$w, rows$unit, clustered = TRUE))
}

# A value is compared with the first within each combination of the other tied attributes that allows both, and those
# are averaged by their chances. Gives the weight of each combination.
combination_weights <- function(block, attribute, value, first) {
  own <- block$values[[attribute]]
  others <- joined(c(list(character(length(own))), block$values[names(block$values) != attribute]))
  usable <- others %in% intersect(others[own == value], others[own == first])
  chance <- ave(block$chance, others, FUN = sum) / sum(block$chance[usable])
  setNames(chance * ((own == value) - (own == first)), joined(block$values))[usable & own %in% c(value, first)]
}

amce_rows <- function(scopes = list(NULL)) gather(attribute_designs, function(design) gather(design$outcomes, function(outcome) {
  if (!is.null(scopes[[1]]) && !outcome$primary) return(NULL)
  cache <- new_cache()
  blocks <- blocks_of(design)
  share <- outcome$options[1] != ""
  rows_of <- function(sample, group) cache(c("rows", sample$name, group), profile_rows(sample, design, outcome, in_group(sample, group)))
  marginal <- function(sample, group, attribute, value) {
    rows <- rows_of(sample, group)
    kept <- rows$shown[[attribute]] == value
    if (any(kept)) replace(mean_of(lapply(rows[c("y", "w", "unit")], `[`, kept)), "range", list(if (share) c(0, 1) else c(-Inf, Inf)))
  }
  effect <- function(sample, group, attribute, value) {
    first <- design$values[[attribute]][1]
    rows <- rows_of(sample, group)
    if (value == first || length(rows$y) == 0 || !design$estimable) return(NULL)
    place <- Position(function(block) attribute %in% names(block$values), blocks)
    weights <- combination_weights(blocks[[place]], attribute, value, first)
    fitted <- cache(c("fit", sample$name, group), profile_fit(rows, blocks))
    if (length(weights) == 0 || is.null(fitted$fit) || !all(names(weights) %in% fitted$levels[[place]])) return(NULL)
    on_levels <- lapply(fitted$levels, function(levels) numeric(length(levels)))
    on_levels[[place]][match(names(weights), fitted$levels[[place]])] <- weights
    own <- fitted$fit$contrast(c(0, unlist(lapply(on_levels, `[`, -1))), fitted$shown[[place]])
    means <- lapply(c(value, first), marginal, sample = sample, group = group, attribute = attribute)
    own <- of_cells(own, means, c(-1, 1) * if (share) 1 else Inf)
    list(estimate = list(own), means = means, answers_each = length(rows$y) / length(own$unit))
  }
  margin <- if (!is.na(outcome$margin)) outcome$margin else
    0.2 * pooled_sd(Filter(length, lapply(design$values[[1]], marginal, sample = participants, group = NULL, attribute = 1)))

  gather(names(design$values), function(attribute) gather(design$values[[attribute]], function(value) gather(scopes, function(scope) {
    beside <- function(sample) if (is.null(scope) || is.na(scope$minus)) {
      own <- marginal(sample, c(scope$by, scope$group), attribute, value)
      if (!is.null(own)) with(infer(list(own)), list(marginal_mean = estimate, mean_ci_low = ci_low, mean_ci_high = ci_high))
    }
    compared_rows(c(list(section = design$section, outcome = outcome$id, attribute = attribute, level = value), scope),
                  in_scope(scope, function(sample, group) effect(sample, group, attribute, value)),
                  margin, outcome$stated, outcome$primary, beside)
  })))
}))

amce_keys <- c("section", "outcome", "attribute", "level")
check_compared("amce", amce_keys, amce_rows())
check_compared("amce_by_group", c(amce_keys, scope_columns), amce_rows(scopes_in("amce_by_group")))
