# ---- Setting a model's estimate beside the people's ----

# For each score and condition: the model's variance as a multiple of the people's, and its degrees of freedom.
ratios_cache <- new_cache()
variance_ratios <- function(sample) ratios_cache(sample$name, {
  measures <- if (length(scores) > 0) lapply(scores, c, option = NA) else outcomes
  as_table(gather(measures, function(measure) {
    sds <- function(of) lapply(in_conditions(of, value_of(of, measure)), function(cell) if (length(cell$y) > 1) mean_of(cell))
    Filter(length, Map(function(own, human, id) {
      if (is.null(own) || own$sd == 0 && is_fixed(sample, list(measure), id)) return(NULL)
      if (isTRUE(human$sd > 0)) list(df = own$df, ratio = (own$sd / human$sd)^2)
    }, sds(sample), sds(participants), conditions))
  }))
})

# A few repeats often agree by chance, so their variance is at least the model's usual multiple of the people's. That
# multiple starts from 1, with the weight of four degrees of freedom.
least_variance <- function(sample, variance, df, of_people) {
  if (!sample$repeats || !isTRUE(of_people > 0)) return(0)
  cells <- if (is.null(sample$own_floor)) variance_ratios(sample)
  if (is.null(cells)) cells <- list(df = df, ratio = variance / of_people)
  of_people * weighted.mean(c(cells$ratio, 1), c(cells$df, 4))
}

# Each independent part of an estimate is floored against the same part of the people's. A share needs no floor, as it
# has its added success and failure.
floored <- function(sample, own, human) {
  if (!sample$repeats || sample$fixed && is.null(sample$drawn)) return(own$estimate)
  alike <- length(own$estimate) == length(human$estimate)
  gather(if (alike) paired_sets(own$estimate) else list(seq_along(own$estimate)), function(places) {
    part <- own$estimate[places]
    theirs <- if (alike) human$estimate[places] else human$estimate
    if ("share" %in% field(part, "kind") || all(field(part, "kind") == "fixed")) return(part)
    variance <- variance_of(part)
    df <- min(field(part, "df"))
    at_same_size <- variance_of(theirs) * units_in(theirs) * human$answers_each / (units_in(part) * own$answers_each)
    least <- least_variance(sample, variance, df, at_same_size)
    if (least <= variance) return(part)
    influence <- sum_by(unlist(lapply(part, function(one) one$k * one$influence)), field(part, "unit"))
    one <- statistic(point_of(part), unique(field(part, "unit")), influence, df, noise_in(part))
    list(at_least(modifyList(one, list(range = range_of(part), constant = all(field(part, "constant")))), least))
  })
}

bounds <- function(x) if (x$se %in% 0) c(x$estimate, x$estimate) else c(x$ci_low, x$ci_high)
shows <- function(x) isTRUE(bounds(x)[1] > 0 || bounds(x)[2] < 0)

verdict <- function(human, model, gap, margin) {
  larger <- abs(model$estimate) > abs(human$estimate)
  if (anyNA(bounds(gap))) NA
  else if (shows(human) && shows(model) && human$estimate * model$estimate < 0) "reversed"
  else if (shows(gap) && shows(model) && !shows(human) && larger) "invented"
  else if (shows(gap) && shows(human) && !shows(model) && !larger) "missed"
  else if (isTRUE(all(abs(bounds(gap)) < margin))) "matched"
  else if (shows(gap) && shows(human) && shows(model)) (if (larger) "larger" else "smaller")
  else "undecided"
}

# A row for each sample. `quantity` gives a sample's `estimate`, the `means` behind it and the number of `answers_each`
# unit gave, or NULL if it has none. A margin that the study does not state is at most half of an effect that people show.
compared_rows <- function(names, quantity, margin, stated, primary, beside = function(sample) NULL, among = samples) {
  human <- quantity(participants)
  of_people <- if (!is.null(human)) infer(human$estimate)
  their_sd <- pooled_sd(human$means)
  if (!is.null(human) && !stated && shows(of_people)) margin <- min(margin, abs(of_people$estimate) / 2)
  lapply(among, function(sample) {
    row <- c(names, sample$setup, beside(sample))
    is_model <- sample$name != participants$name
    found <- if (is_model) quantity(sample) else human
    if (is.null(found)) return(row)
    has_gap <- is_model && !is.null(human)
    estimate <- if (has_gap) floored(sample, found, human) else found$estimate
    own <- infer(estimate)
    sd <- if (is.na(own$se)) NA else pooled_sd(found$means)
    plain <- if (sample$weighted) quantity(sample$unweighted)
    row <- c(row, own, list(
      p_holm = if (primary) own$p else NA, d = if (isTRUE(sd < their_sd / 10)) NA else own$estimate / sd,
      d_people = own$estimate / their_sd, unweighted_estimate = if (is.null(plain)) NA else point_of(plain$estimate)))
    if (!has_gap) return(row)
    gap <- infer(c(estimate, times(human$estimate, -1)))
    if (!isTRUE(of_people$se > 0)) gap[c("se", "ci_low", "ci_high")] <- NA
    c(row, list(gap = gap$estimate, gap_se = gap$se, gap_ci_low = gap$ci_low, gap_ci_high = gap$ci_high, margin = margin,
                verdict = verdict(of_people, own, gap, margin)))
  })
}

# Holm's correction covers one sample's rows on the primary outcomes.
check_compared <- function(name, keys, rows) if (name %in% exported) {
  rows <- as_table(rows)
  if (!is.null(rows[["p_holm"]]))
    rows$p_holm <- ave(as.numeric(rows$p_holm), do.call(paste, rows[setup_columns]), FUN = function(p) p.adjust(p, "holm"))
  check_table(name, c(keys, setup_columns), rows, whole = TRUE)
}

# The groups, and differences of two groups, that a table lists.
scope_columns <- c("by", "group", "minus")
scopes_in <- function(name) {
  scopes <- unique(read_export(name)[scope_columns])
  lapply(seq_len(nrow(scopes)), function(i) as.list(scopes[i, ]))
}

groups_cache <- new_cache()
in_group <- function(sample, group) {
  if (is.null(group)) rep(TRUE, nrow(sample$who)) else groups_cache(c(sample$name, group[1]), group_of(sample, group[1])) %in% group[2]
}

# `estimate_in` takes a sample and a group, which is c(by, group) or NULL for everyone.
in_scope <- function(scope, estimate_in) function(sample) {
  first <- estimate_in(sample, c(scope$by, scope$group))
  if (is.null(scope) || is.na(scope$minus)) return(first)
  second <- estimate_in(sample, c(scope$by, scope$minus))
  if (!is.null(first) && !is.null(second))
    list(estimate = c(first$estimate, times(second$estimate, -1)), means = c(first$means, second$means), answers_each = first$answers_each)
}
