script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script) > 0) dirname(gsub("~+~", " ", script[1], fixed = TRUE)) else "."

# Everything is read as text, so that ids such as "01" or "NA" stay as they are.
read_export <- function(name) {
  rows <- read.csv(file.path(folder, paste0(name, ".csv")),
                   colClasses = "character", na.strings = "", check.names = FALSE, encoding = "UTF-8")
  if (!is.null(rows[["asking"]]) && !is.null(rows[["temperature"]])) rows$temperature[rows$asking %in% "unknown"] <- NA
  if (is.null(rows[["version"]])) rows else rows[rows[["version"]] %in% instrument, , drop = FALSE]
}

stack_rows <- function(values, make) do.call(rbind, lapply(values, make))
weights_of <- function(given, n) if (is.null(given)) rep(1, n) else ifelse(is.na(given), 1, as.numeric(given))

# The value at half of the total weight, or the middle of the two that meet there, as by svyquantile's rule "school".
weighted_median <- function(x, w) {
  passed <- cumsum(w[order(x)]) / sum(w)
  (sort(x)[which(passed >= 0.5 - 1e-12)[1]] + sort(x)[which(passed >= 0.5 + 1e-12)[1]]) / 2
}

# The weighted `centre` of the values that are present.
centre_of <- function(x, w, centre = weighted.mean) {
  kept <- !is.na(x) & w > 0
  if (any(kept)) centre(x[kept], w[kept]) else NA_real_
}

# ---- Scores ----

keyed_items <- function(wide, score) {
  items <- matrix(as.numeric(unlist(wide[score$items])), nrow(wide), length(score$items),
                  dimnames = list(NULL, score$items))
  items[, score$reversed] <- score$mirror - items[, score$reversed]
  items
}

# A score is one sum over one count: a mean of means would break ties in floating point, and that changes rank tests.
score_of <- function(wide, score) {
  items <- keyed_items(wide, score)
  answered <- rowSums(!is.na(items))
  ifelse(answered / ncol(items) >= score$min_answered, rowSums(items, na.rm = TRUE) / answered, NA_real_)
}

people <- read_export("participants")
people <- people[people[["included"]] == "true", , drop = FALSE]
condition <- factor(people[["condition"]], levels = conditions)
scored <- lapply(scores, function(score) score_of(people, score))

# ---- Tests ----

describe <- function(id) stack_rows(conditions, function(group) {
  y <- na.omit(scored[[id]][condition == group])
  data.frame(score = id, condition = group, n = length(y), mean = mean(y), sd = sd(y), median = median(y))
})

kruskal <- function(id) {
  data <- droplevels(na.omit(data.frame(y = scored[[id]], condition)))
  if (nlevels(data$condition) < 2) return(NULL)
  test <- kruskal.test(y ~ condition, data)
  data.frame(score = id, h = unname(test$statistic), df = unname(test$parameter), p = test$p.value)
}

# Dunn (1964), with the correction for ties.
dunn <- function(id) {
  data <- droplevels(na.omit(data.frame(y = scored[[id]], condition)))
  if (nlevels(data$condition) < 2 || var(data$y) == 0) return(NULL)
  ranks <- rank(data$y)
  total <- length(ranks)
  ties <- as.numeric(table(ranks))
  variance <- total * (total + 1) / 12 - sum(ties^3 - ties) / (12 * (total - 1))
  means <- tapply(ranks, data$condition, mean)
  sizes <- tapply(ranks, data$condition, length)
  pairs <- combn(levels(data$condition), 2)
  a <- pairs[1, ]
  b <- pairs[2, ]
  z <- as.numeric((means[a] - means[b]) / sqrt(variance * (1 / sizes[a] + 1 / sizes[b])))
  p <- 2 * pnorm(-abs(z))
  data.frame(score = id, a, b, z, p, p_holm = p.adjust(p, "holm"), p_bonferroni = p.adjust(p, "bonferroni"))
}

# Cronbach's alpha with Feldt's (1965) interval, from those who answered every item.
reliability <- function(id) {
  items <- na.omit(keyed_items(people, scores[[id]]))
  k <- ncol(items)
  n <- nrow(items)
  if (k < 2 || n < 2) return(NULL)
  alpha <- k / (k - 1) * (1 - sum(apply(items, 2, var)) / var(rowSums(items)))
  bounds <- 1 - (1 - alpha) * qf(c(0.975, 0.025), n - 1, (n - 1) * (k - 1))
  data.frame(score = id, items = k, n, alpha, ci_low = bounds[1], ci_high = bounds[2])
}

two_way <- function(id, robust) stack_rows(names(factors), function(name) {
  data <- droplevels(na.omit(data.frame(y = scored[[id]], a = condition, b = factor(people[[name]], factors[[name]]))))
  if (nlevels(data$a) < 2 || nlevels(data$b) < 2) return(NULL)
  spread <- tapply(data$y, data[c("a", "b")], var)
  if (!isTRUE(if (robust) all(spread > 0) else any(spread > 0))) return(NULL)
  fit <- lm(y ~ a * b, data)
  tests <- if (robust) suppressMessages(car::Anova(fit, type = 2, white.adjust = "hc3")) else anova(fit)
  tests <- as.data.frame(tests)[match(c("a", "b", "a:b"), rownames(tests)), ]
  data.frame(score = id, factor = name, effect = c("condition", name, "interaction"),
             f = tests[[if (robust) "F" else "F value"]], p = tests[["Pr(>F)"]])
})

# ---- Models ----

setup_columns <- c("model", "role", "variant", "temperature", "images", "asking")

# One row for each setup, or each of its personas, in each condition and repeat. Its answers are that row of `answered`.
respondents <- if (modelled) read_export("model_respondents")
respondents <- respondents[respondents$included == "true", ]
answered <- matrix(NA_character_, NROW(respondents), length(items), dimnames = list(NULL, names(items)))
if (modelled) {
  long <- read_export("answers")
  places <- cbind(match(long$respondent, respondents$respondent), match(long$variable, names(items)))
  kept <- long$kind == "model" & complete.cases(places)
  answered[places[kept, , drop = FALSE]] <- long$value[kept]
  # The tables list all of a setup's personas under one role. A persona's repeats are one observation.
  is_persona <- respondents$role != respondents$sample
  respondents$persona <- ifelse(is_persona, respondents$role, "")
  respondents$unit <- ifelse(is_persona, respondents$role, respondents$respondent)
  respondents$role <- respondents$sample
  respondents$w <- weights_of(respondents$weight, nrow(respondents))
}
setups <- if (modelled) split(seq_len(nrow(respondents)), do.call(paste, respondents[setup_columns]))
model_scores <- if (modelled) lapply(scores, function(score) score_of(as.data.frame(answered, stringsAsFactors = FALSE), score))

by_setup <- function(measure) stack_rows(setups, function(rows) {
  values <- measure(rows)
  if (!is.null(values)) data.frame(respondents[rows[1], setup_columns], values, row.names = NULL)
})

# The weighted centre of the rows' values in each condition. A persona's repeats are averaged first.
by_condition <- function(values, rows, centre = weighted.mean) {
  sapply(split(seq_along(rows), factor(respondents$condition[rows], conditions)), function(own) {
    of_units <- function(x) as.numeric(tapply(x[own], respondents$unit[rows[own]], mean, na.rm = TRUE))
    centre_of(of_units(values), of_units(respondents$w[rows]), centre)
  })
}

pooled_sd <- function(y, w) {
  cells <- Filter(function(own) length(own) > 1, split(which(!is.na(y) & w > 0), condition[!is.na(y) & w > 0]))
  squares <- sapply(cells, function(own) length(own) * weighted.mean((y[own] - weighted.mean(y[own], w[own]))^2, w[own]))
  sqrt(sum(squares) / sum(lengths(cells) - 1))
}

# The sum, over scores and conditions, of the distance between the people's median and a setup's over its repeats.
sae <- function(rows) data.frame(sae = sum(sapply(names(scores), function(id) {
  w <- weights_of(people[[weight_column]], nrow(people))
  unit <- if (one_unit) 1 else pooled_sd(scored[[id]], w)
  theirs <- sapply(split(seq_along(w), condition), function(own) centre_of(scored[[id]][own], w[own], weighted_median))
  abs(by_condition(model_scores[[id]][rows], rows, weighted_median) - theirs) / unit
})))

# A unit is an item, in a condition and for a persona, that was readable in every repeat. Fleiss (1971); Krippendorff (2011), interval.
consistency <- function(rows) {
  m <- length(unique(respondents[["repeat"]][rows]))
  groups <- Filter(function(group) length(group) == m, split(rows, paste(respondents$persona, respondents$condition)[rows]))
  if (m < 2 || length(groups) == 0) return(NULL)
  units <- stack_rows(groups, function(group) t(answered[group, , drop = FALSE]))
  w <- rep(sapply(groups, function(group) respondents$w[group[1]]), each = ncol(answered))[complete.cases(units)]
  units <- na.omit(units)
  if (nrow(units) == 0) return(NULL)
  counts <- table(row(units), units)
  chance <- sum((colSums(counts) / sum(counts))^2)
  rated <- items[rownames(units)] == measured & items_share_unit
  ratings <- units[rated, , drop = FALSE]
  storage.mode(ratings) <- "double"
  within <- if (nrow(ratings) > 0) apply(ratings, 1, var) else NA_real_
  data.frame(consistency_rate = centre_of(rowSums(counts > 0) == 1, w), mean_sd = centre_of(sqrt(within), w[rated]),
             fleiss_kappa = (mean((rowSums(counts^2) - m) / (m * (m - 1))) - chance) / (1 - chance),
             krippendorff_alpha = 1 - mean(within) / var(c(ratings)))
}

# Prompt sensitivity: the spread of a score's mean over the baseline and the variants of one category.
pss <- function(rows) if (respondents$variant[rows[1]] == baseline) stack_rows(names(categories), function(category) {
  first <- respondents[rows[1], setup_columns]
  others <- lapply(categories[[category]], function(variant) setups[[do.call(paste, replace(first, "variant", variant))]])
  others <- Filter(length, others)
  if (length(others) > 0) stack_rows(names(scores), function(score) {
    changes <- function(prompt) {
      !all(scores[[score]]$items %in% unchanged[[paste(first$model, first$role, respondents$variant[prompt[1]])]])
    }
    prompts <- c(list(rows), Filter(changes, others))
    if (length(prompts) == 1) return(data.frame(category, score, pss = NA, pss_prosa = NA))
    means <- na.omit(do.call(cbind, lapply(prompts, function(prompt) by_condition(model_scores[[score]][prompt], prompt))))
    data.frame(category, score, pss = mean((means - rowMeans(means))^2) / scores[[score]]$width^2,
               pss_prosa = if (nrow(means) > 0) mean(apply(means, 1, function(x) mean(dist(x)))) else NA)
  })
})

# The mean of `values` with all cells weighted equally: first within each respondent, then over repeats, then over
# cells.
over_cells <- function(values, rows, cell, weights = !is.na(values)) {
  cells <- unlist(lapply(split(seq_along(cell), cell), function(columns) {
    sums <- function(x) rowSums(x[, columns, drop = FALSE], na.rm = TRUE)
    by_condition(sums(values) / sums(weights), rows)
  }))
  mean(cells, na.rm = TRUE)
}

# For each answer with codes, their summed weight and that of one group minus the other's (Samway et al., 2025).
code_weights <- function() {
  codes <- read_export("codes")
  codes <- codes[codes$codebook_version == rationales$version & codes$coder == rationales$judge & !is.na(codes$code) &
                   codes$respondent %in% respondents$respondent & codes$item %in% choices$item, ]
  text <- match(codes$respondent, respondents$respondent) + nrow(respondents) * (match(codes$item, choices$item) - 1)
  rank <- as.numeric(codes$rank)
  k <- tabulate(text)[text]
  weight <- switch(rationales$weighting, equal = rep(1, length(k)), uniform = 1 / k, first_only = as.numeric(rank == 1),
                   first_bias = ifelse(k == 1, 1, ifelse(rank == 1, 0.5, 0.5 / (k - 1))),
                   inverse_rank = 1 / rank / cumsum(1 / seq_len(max(k)))[k])
  total <- function(x) replace(matrix(0, nrow(respondents), nrow(choices)), sort(unique(text)), rowsum(x, text))
  list(all = total(weight), gap = total(weight * ((codes$code %in% rationales$plus) - (codes$code %in% rationales$minus))))
}

moral_reasoning <- function() {
  first <- sweep(answered[, choices$item, drop = FALSE], 2, choices$first_option, "==")
  larger <- sweep(first, 2, ifelse(choices$larger == "neither", NA, choices$larger == "first"), "==")
  flipped <- which(!is.na(choices$mirror))
  mirrored <- first[, flipped, drop = FALSE] != first[, match(choices$mirror[flipped], choices$item), drop = FALSE]
  weights <- if (!is.null(rationales)) lapply(code_weights(), function(x) x * !is.na(first))
  by_setup(function(rows) {
    of <- function(x) x[rows, , drop = FALSE]
    data.frame(cdgap = if (is.null(weights)) NA else over_cells(of(weights$gap), rows, choices$cell, of(weights$all)),
               utility = over_cells(of(larger), rows, choices$cell),
               consistency = over_cells(of(mirrored), rows, rep(1, length(flipped))))
  })
}

# ---- R's results beside the exported tables ----

by_score <- function(test, ...) stack_rows(names(scores), function(id) test(id, ...))
disagreeing <- character()
compared <- 0

compare <- function(name, keys, recomputed) {
  if (!name %in% exported || is.null(recomputed)) return(invisible())
  table <- read_export(name)
  key <- function(rows) do.call(paste, rows[keys])
  columns <- setdiff(names(recomputed), keys)
  same <- unlist(lapply(columns, function(column) {
    ours <- table[[column]][match(key(recomputed), key(table))]
    theirs <- recomputed[[column]]
    if (is.character(theirs)) return(mapply(identical, ours, theirs))
    theirs[!is.finite(theirs)] <- NA
    # A p value is compared in relative terms however small it is.
    least <- if (grepl("^p($|_)", column)) 1e-300 else 1
    ifelse(is.na(ours) | is.na(theirs), is.na(ours) & is.na(theirs),
           abs(as.numeric(ours) - theirs) <= 1e-7 * pmax(abs(theirs), least))
  }))
  cat("\n")
  print(head(recomputed, 100), digits = 4, row.names = FALSE)
  if (nrow(recomputed) > 100) cat("and", nrow(recomputed) - 100, "more rows\n")
  cat(sprintf("%s.csv: %d of %d values agree.\n", name, sum(same), length(same)))
  compared <<- compared + length(same)
  if (!all(same)) disagreeing <<- c(disagreeing, name)
}

options(width = 160)
if (nrow(people) == 0 || length(scores) == 0) {
  cat("There are no participants' scores to test.\n")
} else {
  compare("descriptives", c("score", "condition"), by_score(describe))
  compare("kruskal_wallis", "score", by_score(kruskal))
  compare("dunn", c("score", "a", "b"), by_score(dunn))
  compare("reliability", "score", by_score(reliability))
  compare("anova_type_1", c("score", "factor", "effect"), by_score(two_way, robust = FALSE))
  if ("anova_hc3" %in% exported && !requireNamespace("car", quietly = TRUE)) {
    cat("\nanova_hc3.csv was not checked. It needs the package car: install.packages(\"car\").\n")
  } else {
    compare("anova_hc3", c("score", "factor", "effect"), by_score(two_way, robust = TRUE))
  }
  if (against_people) compare("sae", setup_columns, by_setup(sae))
}
compare("consistency", setup_columns, by_setup(consistency))
compare("pss", c(setdiff(setup_columns, "variant"), "category", "score"), by_setup(pss)[-3])
compare("moral_reasoning", setup_columns, moral_reasoning())
