# ---- Choices and the reasons given for them ----

# The mean of `values` with all cells weighted equally: first within each respondent, then over repeats, then over
# cells.
over_cells <- function(values, sample, cell, weights = !is.na(values)) {
  cells <- unlist(lapply(split(seq_along(cell), cell), function(columns) {
    sums <- function(x) rowSums(x[, columns, drop = FALSE], na.rm = TRUE)
    condition_means(sample, sums(values) / sums(weights))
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
  by_setup(function(sample) {
    of <- function(x) x[sample$rows, , drop = FALSE]
    data.frame(cdgap = if (is.null(weights)) NA else over_cells(of(weights$gap), sample, choices$cell, of(weights$all)),
               utility = over_cells(of(larger), sample, choices$cell),
               consistency = over_cells(of(mirrored), sample, rep(1, length(flipped))))
  })
}

check_table("moral_reasoning", setup_columns, moral_reasoning())
