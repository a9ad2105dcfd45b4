# ---- Analyses of variance: Type III tests, as car::Anova gives them with sum contrasts and `idata` ----

# The columns that code a term on some cells: the products of its factors' orthonormal contrasts.
term_columns <- function(cells, term) Reduce(function(x, name) {
  levels <- unique(cells[[name]])
  own <- contr.helmert(length(levels))
  own <- sweep(own, 2, sqrt(colSums(own^2)), "/")[match(cells[[name]], levels), , drop = FALSE]
  do.call(cbind, lapply(seq_len(ncol(own)), function(j) x * own[, j]))
}, term, matrix(1, nrow(cells), 1))

terms_of <- function(factors) gather(seq_along(factors), function(size) combn(factors, size, simplify = FALSE))

# A row for each unit, and a column of `y` for each cell within subjects, among those who have them all and the
# covariates. All factors are within subjects for personas who answer several conditions.
wide_design <- function(sample, outcome, design, x = covariates_of(sample, outcome)) {
  cells <- design$levels
  in_several <- anyDuplicated(unique(data.frame(sample$unit, sample$who$condition))[[1]]) > 0
  within <- if (in_several) names(cells) else design$within
  between <- setdiff(names(cells), within)
  groups <- split(seq_len(nrow(cells)), do.call(paste, c(list(character(nrow(cells))), unname(cells[between]))))
  order_within <- function(own) own[order(do.call(paste, c(list(character(length(own))), unname(cells[own, within, drop = FALSE]))))]
  values <- level_values(sample, outcome)
  parts <- lapply(unname(groups), function(own) {
    in_cell <- function(i, values) by_unit(sample, values, sample$who$condition == design$cells$condition[i])
    first <- in_cell(own[1], cbind(sample$weight, x))
    y <- do.call(cbind, lapply(order_within(own), function(i) {
      found <- in_cell(i, values[[as.integer(design$cells$level[i])]])
      found$y[match(first$unit, found$unit)]
    }))
    kept <- which(rowSums(is.na(cbind(y, first$y))) == 0)
    list(cell = rep(own[1], length(kept)), unit = first$unit[kept], w = first$w[kept], y = y[kept, , drop = FALSE],
         x = first$y[kept, -1, drop = FALSE])
  })
  w <- field(parts, "w")
  if (length(w) == 0) return(NULL)
  slopes <- if (!is.null(x)) centred_covariates(`colnames<-`(stack_rows(parts, function(part) part$x), colnames(x)), w)
  if (isTRUE(ncol(slopes) == 0)) return(wide_design(sample, outcome, design, NULL))
  if (any(lengths(lapply(parts, `[[`, "unit")) == 0)) return(NULL)
  terms <- c(list(character()), terms_of(between))
  columns <- lapply(terms, term_columns, cells = cells[field(parts, "cell"), , drop = FALSE])
  x <- cbind(do.call(cbind, columns), slopes)
  y <- stack_rows(parts, function(part) part$y)
  cache <- new_cache()
  list(n = nrow(y), cell = field(parts, "cell"), within = within, covariates = colnames(slopes),
       columns_of = function(term) which(rep(vapply(terms, setequal, NA, setdiff(term, within)), vapply(columns, ncol, 0))),
       slopes_of = function(id) ncol(x) - ncol(slopes) + which(colnames(slopes) == id),
       # A regression for each of the term's contrasts within subjects.
       fits = function(term) cache(intersect(term, within), {
         z <- y %*% term_columns(cells[order_within(groups[[1]]), , drop = FALSE], intersect(term, within))
         z[abs(z) < 1e-13 * max(abs(y))] <- 0
         fits <- lapply(seq_len(ncol(z)), function(j) regression(z[, j], x, w, field(parts, "unit"), clustered = FALSE))
         if (!is.null(fits[[1]])) fits
       }))
}

error_variance <- function(fits) sum(field(fits, "residuals")^2) / sum(field(fits, "df"))
quadratic <- function(values, covariances) sum(values * solve(covariances, values))

# Greenhouse and Geisser's epsilon corrects the df where a term has several contrasts within subjects.
classical_test <- function(fits, columns, least) {
  variance <- max(error_variance(fits), least)
  if (fits[[1]]$df == 0 || variance == 0) return(NULL)
  squares <- sum(vapply(fits, function(fit) quadratic(fit$coefficients[columns], fit$bread[columns, columns]), 0))
  df <- length(fits) * c(length(columns), fits[[1]]$df)
  errors <- crossprod(do.call(cbind, lapply(fits, `[[`, "residuals")))
  epsilon <- if (length(fits) > 1) sum(diag(errors))^2 / (length(fits) * sum(errors^2)) else NA
  corrected <- df * if (is.na(epsilon)) 1 else epsilon
  f <- squares / df[1] / variance
  list(f = f, df1 = corrected[1], df2 = corrected[2], p = pf(f, corrected[1], corrected[2], lower.tail = FALSE),
       partial_eta_squared = squares / (squares + variance * df[2]), epsilon = epsilon)
}

# With weights, the coefficients are tested on their robust covariances.
wald_test <- function(fits, columns, cell) {
  classical <- classical_test(fits, columns, 0)
  found <- gather(fits, function(fit) lapply(columns, function(j) fit$contrast(1 * (seq_along(fit$coefficients) == j), cell)))
  influence <- do.call(cbind, lapply(found, `[[`, "influence"))
  # A term leans equally on all cells, as the first coefficient does, and so has its degrees of freedom.
  df <- if (any(field(found, "df") == 0)) 0 else fits[[1]]$contrast(1 * (seq_along(fits[[1]]$coefficients) == 1), cell)$df
  if (is.null(classical) || df < 1 || qr(influence, tol = 1e-5)$rank < length(found)) return(NULL)
  f <- quadratic(field(found, "value"), crossprod(influence)) / length(found)
  modifyList(classical, list(f = f, df1 = length(found), df2 = df, epsilon = NA, p = pf(f, length(found), df, lower.tail = FALSE)))
}

factorial_rows <- function(id) {
  outcome <- contrasted[[id]]
  design <- crossed[[outcome$crossed]]
  wide <- lapply(samples, wide_design, outcome, design)
  gather(seq_along(samples), function(i) {
    sample <- samples[[i]]
    own <- wide[[i]]
    fixed <- is_fixed(sample, unlist(outcome$levels, recursive = FALSE))
    test <- function(name, term, columns) {
      row <- c(outcome = id, term = name, sample$setup)
      fits <- if (!is.null(own)) own$fits(term)
      if (is.null(fits)) return(row)
      of_people <- if (sample$repeats && !fixed && !is.null(wide[[1]])) error_variance(wide[[1]]$fits(term))
      c(row, n = own$n, if (sample$weighted) wald_test(fits, columns, if (length(term) > 0) own$cell else rep(1, own$n))
                        else classical_test(fits, columns, least_variance(sample, error_variance(fits), own$n - 1, of_people)))
    }
    c(lapply(terms_of(names(design$levels)), function(term) test(paste(term, collapse = " x "), term, own$columns_of(term))),
      lapply(unique(own$covariates), function(id) test(id, character(), own$slopes_of(id))))
  })
}

check_table("factorial_anova", c("outcome", "term", setup_columns),
            as_table(gather(unique(read_export("factorial_anova")$outcome), factorial_rows)), whole = TRUE)
