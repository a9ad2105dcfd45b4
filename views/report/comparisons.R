# ---- Effects, twins, distributions and structure ----

# A sample is `who`, with a row for each respondent, and their `answers`. Rows with one key are one person or persona.
design_column <- function(rows, id, prefix) {
  name <- intersect(c(paste0(prefix, "_", id), id), names(rows))
  if (length(name) > 0) rows[[name[1]]] else rep(NA_character_, nrow(rows))
}

participants <- list(
  setup = as.data.frame(setNames(as.list(rep(NA_character_, length(setup_columns))), setup_columns)),
  who = people, answers = people, key = people[["id"]], weight = weights_of(people[[weight_column]], nrow(people)),
  fixed = FALSE, twins = FALSE, background = function(by) design_column(people, by, "persona"))

model_samples <- lapply(names(setups), function(name) {
  who <- respondents[setups[[name]], , drop = FALSE]
  person <- match(who$twin_of, people[["id"]])
  background <- function(by) ifelse(is.na(person), design_column(who[startsWith(names(who), "persona_")], by, "persona"),
                                    participants$background(by)[person])
  list(setup = who[1, setup_columns], who = who, answers = as.data.frame(answered[setups[[name]], , drop = FALSE]),
       key = ifelse(is.na(person), paste("model", who$unit), who$twin_of), weight = weights_of(who$weight, nrow(who)),
       fixed = name %in% fixed_setups, twins = any(!is.na(person)), background = background)
})

# A persona file may give an option's id or its label.
group_of <- function(sample, by) {
  given <- sample$background(by)
  known <- group_labels[[by]]
  if (is.null(known)) return(given)
  plain <- function(x) tolower(trimws(x))
  place <- match(given, names(known))
  for (table in list(names(known), known)) place <- ifelse(is.na(place), match(plain(given), plain(table)), place)
  names(known)[place]
}

value_of <- function(sample, outcome) {
  if (is.na(outcome$option)) score_of(sample$answers, outcome) else as.numeric(sample$answers[[outcome$items]] == outcome$option)
}

averaged <- function(values, keys) {
  kept <- !is.na(values)
  if (any(kept)) vapply(split(values[kept], keys[kept]), mean, 0) else numeric()
}

cells_of <- function(sample, values, terms, among = TRUE, sign = 1) lapply(seq_len(nrow(terms)), function(i) {
  drawn <- !is.na(terms$draw[i])
  kept <- among & if (drawn) design_column(sample$who, terms$draw[i], "draw") %in% terms$value[i] else sample$who$condition == terms$condition[i]
  y <- averaged(values[[as.integer(terms$level[i])]][kept], sample$key[kept])
  list(y = y, w = sign * as.numeric(terms$weight[i]), fixed = sample$fixed && !drawn && length(unique(y)) == 1)
})

# A contrast of cell means. Cells that share respondents are paired first; independent ones are combined by
# Welch-Satterthwaite.
parts_of <- function(cells) {
  set <- seq_along(cells)
  for (i in seq_along(cells)) for (j in seq_len(i - 1)) {
    paired <- !cells[[i]]$fixed && !cells[[j]]$fixed && any(names(cells[[i]]$y) %in% names(cells[[j]]$y))
    if (paired) set[set == set[i]] <- set[j]
  }
  stack_rows(split(cells, set), function(own) {
    complete <- Reduce(intersect, lapply(own, function(cell) names(cell$y)))
    y <- matrix(as.numeric(unlist(lapply(own, function(cell) cell$y[complete]))), length(complete), length(own))
    w <- vapply(own, function(cell) cell$w, 0)
    x <- drop(y %*% w)
    n <- length(x)
    # The interval adds one success and one failure to each cell (Agresti and Caffo, 2000; Agresti and Min, 2005).
    centre <- (sum(x) + sum(w)) / (n + 2)
    c(n = n, fixed = own[[1]]$fixed, mean = mean(x), variance = if (n > 1 && sd(x) > 1e-12) var(x) / n else 0,
      squares = sum(scale(y, scale = FALSE)^2), df = (n - 1) * length(w), centre = centre,
      adjusted = ((sum(x^2) + (sum(w)^2 + sum(w^2)) / 2) / (n + 2) - centre^2) / (n + 2))
  })
}

contrast <- function(parts, share) {
  result <- c(estimate = sum(parts[, "mean"]), ci_low = NA, ci_high = NA, p = NA, se = NA, sd = NA)
  if (isTRUE(abs(result["estimate"]) < 1e-12)) result["estimate"] <- 0
  sampled <- as.data.frame(parts[parts[, "fixed"] == 0, , drop = FALSE])
  if (any(parts[, "n"] == 0) || any(sampled$n < 2)) return(result)
  varies <- any(sampled$variance > 0)
  normal <- share && nrow(sampled) > 0
  centre <- result[["estimate"]] + if (normal) sum(sampled$centre - sampled$mean) else 0
  error <- sqrt(sum(if (normal) sampled$adjusted else sampled$variance))
  df <- if (normal || !varies) Inf else error^4 / sum(sampled$variance^2 / (sampled$n - 1))
  result["se"] <- error
  if (error > 0) result[c("ci_low", "ci_high")] <- centre + qt(c(0.025, 0.975), df) * error
  if (varies) result["p"] <- 2 * pt(-abs(centre / error), df)
  if (sum(sampled$squares) > 1e-20) result["sd"] <- sqrt(sum(sampled$squares) / sum(sampled$df))
  result
}

bounds <- function(x) if (x[["se"]] %in% 0) x[c("estimate", "estimate")] else x[c("ci_low", "ci_high")]
shows <- function(x) isTRUE(bounds(x)[1] > 0 || bounds(x)[2] < 0)

verdict <- function(human, model, gap, margin) {
  larger <- abs(model[["estimate"]]) > abs(human[["estimate"]])
  if (anyNA(bounds(gap))) NA_character_
  else if (shows(human) && shows(model) && human[["estimate"]] * model[["estimate"]] < 0) "reversed"
  else if (shows(gap) && shows(model) && !shows(human) && larger) "invented"
  else if (shows(gap) && shows(human) && !shows(model) && !larger) "missed"
  else if (isTRUE(all(abs(bounds(gap)) < margin))) "matched"
  else if (shows(gap) && shows(human) && shows(model)) (if (larger) "larger" else "smaller")
  else "undecided"
}

# A few repeats often agree by chance, so their variance is at least the model's usual multiple of the people's.
usual_ratio <- function(sample) {
  if (sample$fixed || any(sample$who$persona != "")) return(0)
  own <- lapply(scores, function(score) score_of(sample$answers, score))
  cells <- stack_rows(names(scores), function(id) stack_rows(conditions, function(group) {
    y <- na.omit(own[[id]][sample$who$condition == group])
    c(df = length(y) - 1, ratio = var(y) / var(scored[[id]][condition == group], na.rm = TRUE))
  }))
  cells <- cells[is.finite(cells[, "ratio"]), , drop = FALSE]
  (sum(cells[, "df"] * cells[, "ratio"]) + 4) / (sum(cells[, "df"]) + 4)
}

# `scopes` has a row for each group, or difference of two groups. A row of NA stands for everyone.
effects <- function(ids, scopes) {
  samples <- c(list(participants), model_samples)
  ratios <- c(0, vapply(model_samples, usual_ratio, 0))
  rows <- stack_rows(ids, function(id) {
    outcome <- contrasted[[id]]
    values <- lapply(samples, function(sample) lapply(outcome$levels, function(level) {
      rowMeans(do.call(cbind, lapply(level, value_of, sample = sample)), na.rm = TRUE)
    }))
    margin <- if (is.na(outcome$margin)) 0.2 * pooled_sd(value_of(participants, outcome$levels[[1]][[1]])) else outcome$margin
    design <- designs[[outcome$design]]
    stack_rows(split(design, design$contrast), function(terms) stack_rows(seq_len(nrow(scopes)), function(at) {
      scope <- scopes[at, ]
      cells <- function(i, sign = 1) {
        if (is.na(scope$by)) return(cells_of(samples[[i]], values[[i]], terms, sign = sign))
        group <- group_of(samples[[i]], scope$by)
        c(cells_of(samples[[i]], values[[i]], terms, group %in% scope$group, sign),
          if (!is.na(scope$minus)) cells_of(samples[[i]], values[[i]], terms, group %in% scope$minus, -sign))
      }
      subtracted <- parts_of(cells(1, -1))
      human <- contrast(parts_of(cells(1)), outcome$share)
      if (!outcome$stated && shows(human)) margin <- min(margin, abs(human[["estimate"]]) / 2)
      stack_rows(seq_along(samples), function(i) {
        parts <- parts_of(cells(i))
        if (ratios[i] > 0 && !outcome$share) parts[, "variance"] <-
          pmax(parts[, "variance"], ratios[i] * subtracted[, "variance"] * subtracted[, "n"] / parts[, "n"])
        own <- contrast(parts, outcome$share)
        both <- if (samples[[i]]$twins) parts_of(c(cells(i), cells(1, -1))) else rbind(parts, subtracted)
        gap <- if (i > 1) contrast(both, outcome$share) else own * NA
        d <- if (isTRUE(own[["sd"]] < human[["sd"]] / 10)) NA else own[["estimate"]] / own[["sd"]]
        if (!is.na(own[["estimate"]])) data.frame(
          outcome = id, contrast = terms$contrast[1], scope, samples[[i]]$setup, t(own[1:4]), d, gap = gap[["estimate"]],
          gap_ci_low = gap[["ci_low"]], gap_ci_high = gap[["ci_high"]], verdict = verdict(human, own, gap, margin),
          p_holm = if (outcome$primary) own[["p"]] else NA_real_, row.names = NULL)
      })
    }))
  })
  if (!is.null(rows)) rows$p_holm <- ave(rows$p_holm, do.call(paste, rows[setup_columns]), FUN = function(p) p.adjust(p, "holm"))
  rows
}

median_by_weight <- function(x, w) {
  passed <- cumsum(w[order(x)]) / sum(w)
  mean(sort(x)[c(which(passed >= 0.5 - 1e-12)[1], which(passed >= 0.5 + 1e-12)[1])])
}

twins <- function() stack_rows(Filter(function(sample) sample$twins, model_samples), function(sample) {
  stack_rows(names(predicted), function(id) {
    outcome <- predicted[[id]]
    guess <- averaged(value_of(sample, outcome), sample$key)[participants$key]
    own <- value_of(participants, outcome)
    kept <- which(!is.na(own) & !is.na(guess))
    if (length(kept) == 0) return(NULL)
    if (!is.na(outcome$option)) {
      chosen <- people[[outcome$items]]
      hits <- averaged(sample$answers[[outcome$items]] == chosen[match(sample$key, participants$key)], sample$key)
    }
    w <- participants$weight
    twin_w <- averaged(sample$weight, sample$key)[participants$key]
    scores <- stack_rows(kept, function(i) {
      others <- setdiff(kept[condition[kept] == condition[i] & w[kept] > 0], i)
      if (length(others) == 0) return(c(NA, NA))
      if (is.na(outcome$option)) return(1 - abs(own[i] - c(guess[[i]], median_by_weight(own[others], w[others]))) / outcome$width)
      counts <- tapply(w[others], chosen[others], sum)
      c(hits[[participants$key[i]]], mean(names(counts)[counts >= max(counts) - 1e-12 * sum(counts)] == chosen[i]))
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

# Recomputes each exported row that rests on counted answers. Shares from log-probabilities, stated by a model or
# published are skipped.
for_rows <- function(name, keys, measure) if (name %in% exported) {
  rows <- read_export(name)
  rows <- rows[rows$basis %in% c("people", "samples"), , drop = FALSE]
  if (!is.null(rows[["reference"]])) rows <- rows[rows[["reference"]] == "people", , drop = FALSE]
  samples <- setNames(c(list(participants), model_samples), c(do.call(paste, participants$setup), names(setups)))
  of <- do.call(paste, rows[setup_columns])
  values <- stack_rows(seq_len(nrow(rows)), function(i) measure(rows[i, ], samples[[of[i]]]))
  if (!is.null(values)) compare(name, c(setup_columns, keys), data.frame(rows[c(setup_columns, keys)], values))
}

shares_of <- function(sample, row, in_group = FALSE) {
  answers <- sample$answers[[row$item]]
  kept <- sample$who$condition == row$condition & !is.na(answers)
  if (in_group) kept <- kept & group_of(sample, row$by) %in% row$group
  w <- sample$weight[kept]
  shares <- tapply(w, factor(answers[kept], closed[[row$item]]$answers), sum, default = 0) / sum(w)
  list(shares = shares, effective_n = sum(w)^2 / sum(w^2))
}

distances <- function(row, sample) {
  human <- shares_of(participants, row, !is.null(row[["own_group"]]))
  p <- human$shares
  q <- shares_of(sample, row, identical(row[["own_group"]], "true"))$shares
  bits <- function(x) sum(ifelse(x > 0, x * log2(2 * x / (p + q)), 0))
  c(total_variation = sum(abs(p - q)) / 2, jensen_shannon = (bits(p) + bits(q)) / 2, effective_n = human$effective_n,
    wasserstein_scaled = if (closed[[row$item]]$ordered) sum(abs(cumsum(p - q))) / (length(p) - 1) else NA)
}

# The items of the scores `some`, reverse-scored and averaged over a persona's repeats, for respondents who answered
# all.
complete_items <- function(sample, some) {
  items <- do.call(cbind, lapply(some, function(score) keyed_items(sample$answers, score)))
  items <- items[, !duplicated(colnames(items)), drop = FALSE]
  unit <- paste(sample$key, sample$who$condition)
  na.omit(rowsum(items, unit, na.rm = TRUE) / rowsum(1 * !is.na(items), unit))
}

model_alpha <- function() stack_rows(model_samples, function(sample) by_score(function(id) {
  items <- complete_items(sample, scores[id])
  k <- ncol(items)
  if (k > 1 && nrow(items) >= least_for_structure) data.frame(
    score = id, sample$setup, alpha = k / (k - 1) * (1 - sum(apply(items, 2, var)) / var(rowSums(items))), row.names = NULL)
}))

components <- function(items) {
  found <- eigen(cor(items), symmetric = TRUE)
  first <- seq_along(scores)
  if (isTRUE(found$values[length(scores)] > 1e-10)) sweep(found$vectors[, first, drop = FALSE], 2, sqrt(found$values[first]), "*")
}

# Kaiser's (1958) rotations of two components at a time. stats::varimax can stop far short of convergence.
rotated <- function(loadings) {
  lengths <- sqrt(rowSums(loadings^2))
  x <- loadings / ifelse(lengths > 0, lengths, 1)
  if (ncol(x) > 1) for (sweep in 1:2000) {
    before <- x
    for (pair in combn(ncol(x), 2, simplify = FALSE)) {
      z <- complex(real = x[, pair[1]], imaginary = x[, pair[2]])
      z <- z * exp(-1i * Arg(sum(z^4) - sum(z^2)^2 / length(z)) / 4)
      x[, pair] <- c(Re(z), Im(z))
    }
    if (max(abs(x - before)) < 1e-13) break
  }
  x <- x * lengths
  x[, order(-colSums(x^2)), drop = FALSE]
}

structures <- function() {
  human <- complete_items(participants, scores)
  loadings <- components(human)
  if (is.null(loadings)) return(NULL)
  target <- rotated(loadings)
  stack_rows(model_samples, function(sample) {
    items <- complete_items(sample, scores)
    own <- if (nrow(items) >= least_for_structure && all(apply(items, 2, var) > 0)) components(items)
    if (is.null(own)) return(NULL)
    turn <- svd(crossprod(own, target))
    own <- own %*% turn$u %*% t(turn$v)
    data.frame(sample$setup, component = seq_along(scores),
               congruence = colSums(own * target) / sqrt(colSums(own^2) * colSums(target^2)),
               correlation_difference = mean(abs(as.dist(cor(items) - cor(human)))), row.names = NULL)
  })
}

scope_columns <- c("by", "group", "minus")
everyone <- data.frame(by = NA, group = NA, minus = NA)
without_scope <- function(rows) rows[setdiff(names(rows), scope_columns)]
compare("effects", c("outcome", "contrast", setup_columns), without_scope(effects(names(contrasted), everyone)))
compare("effects_by_group", c("outcome", "contrast", scope_columns, setup_columns),
        effects(names(Filter(function(one) one$primary, contrasted)), unique(read_export("effects_by_group")[scope_columns])))
compare("twins", c("outcome", setup_columns), twins())
for_rows("answer_shares", c("condition", "item", "value"), function(row, sample) {
  found <- shares_of(sample, row)
  c(share = found$shares[[row$value]], effective_n = found$effective_n)
})
for_rows("distribution_distance_by_item", c("condition", "item"), distances)
for_rows("distance_by_group_and_item", c("by", "group", "condition", "item"), distances)
compare("model_reliability", c("score", setup_columns), model_alpha())
compare("structure", c(setup_columns, "component"), structures())

if (length(disagreeing) > 0) stop("R disagrees with: ", paste(disagreeing, collapse = ", "), call. = FALSE)
cat(if (compared > 0) sprintf("\nR agrees with all %d values compared.\n", compared) else "Nothing was compared.\n")
