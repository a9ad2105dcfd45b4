# ---- Reading the export ----

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script) > 0) dirname(gsub("~+~", " ", script[1], fixed = TRUE)) else "."

# Everything is read as text, so that ids such as "01" or "NA" stay as they are.
# A file without rows is not exported. If that may be so, give the `columns` that it would have.
read_export <- function(name, columns = NULL) {
  if (length(columns) > 0 && !file.exists(file.path(folder, paste0(name, ".csv"))))
    return(data.frame(sapply(columns, function(column) character(), simplify = FALSE), check.names = FALSE))
  rows <- read.csv(file.path(folder, paste0(name, ".csv")),
                   colClasses = "character", na.strings = "", check.names = FALSE, encoding = "UTF-8")
  if (!is.null(rows[["asking"]]) && !is.null(rows[["temperature"]])) rows$temperature[rows$asking %in% "unknown"] <- NA
  if (is.null(rows[["version"]])) rows else rows[rows[["version"]] %in% instrument, , drop = FALSE]
}

stack_rows <- function(values, make) do.call(rbind, lapply(values, make))
gather <- function(values, make) unlist(lapply(values, make), recursive = FALSE, use.names = FALSE)
field <- function(records, name) unlist(lapply(records, `[[`, name), use.names = FALSE)

# Makes a data frame of rows that are lists, with NA for whatever a row lacks.
as_table <- function(rows) if (length(rows) > 0) {
  column <- function(name) unlist(lapply(rows, function(row) if (is.null(row[[name]])) NA else row[[name]]), use.names = FALSE)
  data.frame(sapply(unique(unlist(lapply(rows, names))), column, simplify = FALSE), check.names = FALSE)
}

# Gives a function that computes a value only once for each key.
new_cache <- function() {
  known <- new.env()
  function(key, value) {
    key <- paste(c("key", key), collapse = "\n")
    if (!exists(key, known, inherits = FALSE)) assign(key, value, known)
    get(key, known)
  }
}
