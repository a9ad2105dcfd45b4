# ---- The cells of a design, and the covariates ----

# For each level of an outcome within subjects, each respondent's value.
level_values <- function(sample, outcome) lapply(outcome$levels, function(level) {
  rowMeans(do.call(cbind, lapply(level, value_of, sample = sample)), na.rm = TRUE)
})

# A cell is a condition or, over all conditions, one value of a draw.
in_cell <- function(sample, cell) {
  if (is.na(cell$draw)) sample$who$condition %in% cell$condition else design_column(sample$who, cell$draw, "draw") %in% cell$value
}

# The contrasts of a design, each as a list of cells with their weights.
contrasts_of <- function(design) {
  terms <- lapply(seq_len(nrow(design)), function(i) lapply(design, `[`, i))
  split(lapply(terms, function(term) modifyList(term, lapply(term[c("level", "weight")], as.numeric))), paste(design$contrast, design$at))
}

# A column for each number and each option of a choice, named for its covariate. There are none for a sample that lacks
# a covariate or does not sample its answers, nor for an outcome that is itself a covariate.
covariates_cache <- new_cache()
covariates_of <- function(sample, outcome) if (outcome$adjusted && !sample$fixed) covariates_cache(sample$name, {
  columns <- lapply(names(covariates), function(id) {
    one <- covariates[[id]]
    given <- if (!is.null(one$score)) score_of(sample$answers, scores[[id]]) else if (one$demographic) sample$background(id) else sample$answers[[id]]
    x <- if (is.null(one$options)) cbind(suppressWarnings(as.numeric(given))) else indicators(option_of(given, one$options), names(one$options))
    `colnames<-`(x, rep(id, ncol(x)))
  })
  if (all(vapply(columns, function(x) any(is.finite(x)), NA))) do.call(cbind, columns)
})

# Drops the covariates' columns that do not vary, and the first option of each choice. The rest are centred.
centred_covariates <- function(x, w) {
  x <- x[, apply(x, 2, function(column) any(column != column[1])), drop = FALSE]
  is_choice <- vapply(colnames(x), function(id) !is.null(covariates[[id]]$options), NA)
  x <- x[, !is_choice | duplicated(colnames(x)), drop = FALSE]
  sweep(x, 2, colSums(x * w) / sum(w))
}
