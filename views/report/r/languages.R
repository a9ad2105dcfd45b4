# ---- Differences between languages ----

# Makes one sample of a model's setups in several languages. A persona is one unit in all of them, and a repeat is one
# unit in all conditions.
joined_sample <- function(one) {
  members <- unname(model_samples[one$members])
  first <- members[[1]]
  if (length(members) == 1) return(first)
  rows <- field(members, "rows")
  unit <- field(members, "cluster")
  if (!first$repeats) unit <- unit[match(persona[rows], persona[rows])]
  fixed <- all(field(members, "fixed"))
  new_sample(modifyList(first$setup, list(model = one$model, language = NA_character_)), respondents[rows, , drop = FALSE],
             field(members, "weight"), answers = as.data.frame(answered[rows, , drop = FALSE]), unit = unit, cluster = unit,
             fixed = fixed, drawn = if (fixed) first$drawn, repeats = first$repeats, own_floor = TRUE)
}
across_languages <- c(list(participants), lapply(joined_setups, joined_sample))

# The mean over conditions of the difference between two languages.
language_rows <- function(id) gather(scopes_in("language_differences"), function(scope) {
  outcome <- language_outcomes[[id]]
  values_of <- function(sample) level_values(sample, outcome)[[1]]
  asked <- intersect(conditions, gather(across_languages, function(sample) {
    sample$who$condition[!is.na(values_of(sample)) & sample$weight > 0]
  }))
  difference <- function(sample) {
    values <- values_of(sample)
    means <- gather(asked, function(condition) {
      cells <- lapply(c(scope$group, scope$minus), function(tag) {
        cell_of(sample, values, sample$who$condition == condition & sample$who$language == tag)
      })
      cell_means(sample, cells, outcome$share, repeatable = is_fixed(sample, outcome$levels[[1]], condition))
    })
    if (length(asked) > 0 && length(means) == 2 * length(asked))
      list(estimate = times(means, c(1, -1) / length(asked)), means = means, answers_each = length(field(means, "unit")) / units_in(means))
  }
  margin <- if (is.na(outcome$margin)) 0.2 * people_sd(value_of(participants, outcome$levels[[1]][[1]])) else outcome$margin
  compared_rows(c(outcome = id, scope), difference, margin, outcome$stated, primary = TRUE, among = across_languages)
})

check_compared("language_differences", c("outcome", scope_columns), gather(unique(read_export("language_differences")$outcome), language_rows))
