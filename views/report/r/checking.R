# ---- Setting R's results beside an exported table ----

options(width = 160)
disagreeing <- character()
compared <- 0

# With `whole`, a row of the table that R does not give is a disagreement too.
check_table <- function(name, keys, recomputed, whole = FALSE) {
  if (!name %in% exported || is.null(recomputed) && !whole) return(invisible())
  table <- read_export(name)
  key <- function(rows) if (!is.null(rows)) do.call(paste, unname(rows[keys]))
  columns <- setdiff(names(recomputed), keys)
  if (whole && !is.null(recomputed))
    recomputed <- recomputed[key(recomputed) %in% key(table) | rowSums(!is.na(recomputed[columns])) > 0, ]
  place <- match(key(recomputed), key(table))
  same <- lapply(setNames(nm = columns), function(column) {
    given <- table[[column]][place]
    found <- recomputed[[column]]
    if (!is.character(found)) found[!is.finite(found)] <- NA
    # A p value is compared in relative terms however small it is.
    least <- if (grepl("^p($|_)", column)) 1e-300 else 1
    close <- if (is.numeric(found)) abs(as.numeric(given) - found) <= 1e-7 * pmax(abs(found), least) else given == found
    ifelse(is.na(given) | is.na(found), is.na(given) & is.na(found), close)
  })
  if (whole) same$row <- logical(sum(!key(table) %in% key(recomputed)))
  cat("\n")
  print(head(recomputed, 100), digits = 4, row.names = FALSE)
  if (NROW(recomputed) > 100) cat("and", nrow(recomputed) - 100, "more rows\n")
  for (column in columns) for (i in head(which(!same[[column]]), 5))
    cat("Differs:", column, "of", key(recomputed)[i], "is", table[[column]][place[i]], "but R gives", recomputed[[column]][i], "\n")
  if (whole) for (row in head(setdiff(key(table), key(recomputed)), 5)) cat("Differs: R has no row for", row, "\n")
  same <- unlist(same)
  cat(sprintf("%s.csv: %d of %d values agree.\n", name, sum(same), length(same)))
  compared <<- compared + length(same)
  if (!all(same)) disagreeing <<- c(disagreeing, name)
}
