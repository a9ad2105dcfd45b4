# ---- Effects: contrasts of cells, adjusted for any covariates ----

cell_key <- function(cell) paste(cell$condition, cell$level, cell$draw, cell$value)

# One regression of the outcome on all the cells and the covariates, over those who have them all. It is NULL if no
# covariate varies, and has no `fit` if none is possible.
adjusted_fit <- function(sample, values, x, draw, among) {
  cells <- if (is.na(draw)) expand.grid(condition = conditions, level = seq_along(values), draw, value = NA, stringsAsFactors = FALSE)
           else data.frame(condition = NA, level = 1, draw, value = unique(design_column(sample$who, draw, "draw")))
  names(cells)[3] <- "draw"
  rows <- stack_rows(seq_len(nrow(cells)), function(i) {
    own <- by_unit(sample, cbind(values[[cells$level[i]]], x), among & in_cell(sample, cells[i, ]))
    cbind(rep(i, length(own$unit)), if (is.na(draw)) own$unit else cluster_of(sample, own$unit), own$w, own$y)
  })
  rows <- rows[complete.cases(rows), , drop = FALSE]
  if (nrow(rows) == 0) return(list())
  x <- centred_covariates(`colnames<-`(rows[, -(1:4), drop = FALSE], colnames(x)), rows[, 3])
  if (ncol(x) == 0) return(NULL)
  filled <- unique(rows[, 1])
  list(cells = cell_key(cells)[filled], cell = rows[, 1], slopes = ncol(x), fit = regression(
    y = rows[, 4], x = cbind(indicators(rows[, 1], filled), x), w = rows[, 3], unit = rows[, 2], clustered = anyDuplicated(rows[, 2]) > 0))
}

# Gives a function that estimates one of the outcome's contrasts in a sample and a group.
effects_on <- function(outcome) {
  cache <- new_cache()
  function(terms, sample, group) {
    values <- cache(c("values", sample$name), level_values(sample, outcome))
    draw <- terms[[1]]$draw
    cells <- lapply(terms, function(cell) cache(c("cell", sample$name, group, cell_key(cell)), {
      cell_of(sample, values[[cell$level]], in_group(sample, group) & in_cell(sample, cell))
    }))
    repeatable <- vapply(terms, function(cell) is_fixed(sample, outcome$levels[[cell$level]], cell$condition), NA)
    means <- cell_means(sample, cells, outcome$share, pooled = !is.na(draw), repeatable)
    if (is.null(means)) return(NULL)
    found <- list(estimate = times(means, field(terms, "weight")), means = means,
                  answers_each = if (is.na(draw)) 1 else length(field(cells, "y")) / units_in(means))
    x <- covariates_of(sample, outcome)
    adjusted <- if (!is.null(x)) cache(c("fit", sample$name, group, draw), adjusted_fit(sample, values, x, draw, in_group(sample, group)))
    if (is.null(adjusted)) return(found)
    place <- match(vapply(terms, cell_key, ""), adjusted$cells)
    if (is.null(adjusted$fit) || anyNA(place)) return(NULL)
    own <- adjusted$fit$contrast(replace(numeric(length(adjusted$cells) + adjusted$slopes), place, field(terms, "weight")), adjusted$cell)
    own <- of_cells(own, means, range_of(found$estimate))
    replace(found, "estimate", list(list(at_least(own, sum(field(terms, "weight")^2 * field(means, "least"))))))
  }
}

effect_rows <- function(ids, simple = FALSE, scopes = list(NULL)) gather(ids, function(id) {
  outcome <- contrasted[[id]]
  design <- designs[[outcome$design]]
  effect <- effects_on(outcome)
  margin <- if (is.na(outcome$margin)) 0.2 * people_sd(value_of(participants, outcome$levels[[1]][[1]])) else outcome$margin
  gather(contrasts_of(design[is.na(design$at) != simple, ]), function(terms) gather(scopes, function(scope) {
    compared_rows(c(outcome = id, terms[[1]][c("contrast", if (simple) "at")], scope),
                  in_scope(scope, function(sample, group) effect(terms, sample, group)), margin, outcome$stated, outcome$primary)
  }))
})

check_compared("effects", c("outcome", "contrast"), effect_rows(names(contrasted)))
check_compared("simple_effects", c("outcome", "contrast", "at"), effect_rows(unique(read_export("simple_effects")$outcome), simple = TRUE))
check_compared("effects_by_group", c("outcome", "contrast", scope_columns),
               effect_rows(names(Filter(function(one) one$primary, contrasted)), scopes = scopes_in("effects_by_group")))
