# ---- Shares of answers, and distances between distributions ----

# Recomputes each exported row that rests on counted answers. Shares from log-probabilities, stated by a model or
# published are skipped.
for_rows <- function(name, keys, measure) if (name %in% exported) {
  rows <- read_export(name)
  rows <- rows[rows$basis %in% c("people", "samples"), , drop = FALSE]
  if (!is.null(rows[["reference"]])) rows <- rows[rows[["reference"]] == "people", , drop = FALSE]
  of <- do.call(paste, rows[setup_columns])
  values <- stack_rows(seq_len(nrow(rows)), function(i) measure(rows[i, ], samples[[of[i]]]))
  if (!is.null(values)) check_table(name, c(setup_columns, keys), data.frame(rows[c(setup_columns, keys)], values))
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

for_rows("answer_shares", c("condition", "item", "value"), function(row, sample) {
  found <- shares_of(sample, row)
  c(share = found$shares[[row$value]], effective_n = found$effective_n)
})
for_rows("distribution_distance_by_item", c("condition", "item"), distances)
for_rows("distance_by_group_and_item", c("by", "group", "condition", "item"), distances)
