# ---- Scores, and the samples of people and models ----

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

# An outcome is a score, or whether an option was chosen.
value_of <- function(sample, outcome) {
  if (is.na(outcome$option)) score_of(sample$answers, outcome) else as.numeric(sample$answers[[outcome$items]] == outcome$option)
}
by_score <- function(test, ...) stack_rows(names(scores), function(id) test(id, ...))

people <- read_export("participants", participant_columns)
people <- people[people[["included"]] == "true", , drop = FALSE]
condition <- factor(people[["condition"]], levels = conditions)
scored <- lapply(scores, function(score) score_of(people, score))

setup_columns <- c("model", "role", "variant", "temperature", "images", "asking", "language")

# One row for each setup, or each of its personas, in each condition and repeat. Its answers are that row of `answered`.
respondents <- if (modelled) read_export("model_respondents")
respondents <- respondents[respondents$included == "true", ]
answered <- matrix(NA_character_, NROW(respondents), length(items), dimnames = list(NULL, names(items)))
if (modelled) {
  long <- read_export("answers", c("respondent", "kind", "variable", "value"))
  places <- cbind(match(long$respondent, respondents$respondent), match(long$variable, names(items)))
  kept <- long$kind == "model" & complete.cases(places)
  answered[places[kept, , drop = FALSE]] <- long$value[kept]
}
# The tables list all of a setup's personas under one role.
persona <- ifelse(respondents$role != respondents$sample, respondents$role, "")
if (modelled) respondents$role <- respondents$sample
# A setup has no language if the study has only one, or if each of its respondents has its own.
setup_of <- respondents
if (modelled) setup_of$language <- if (length(languages) > 0) respondents$sample_language else rep(NA_character_, nrow(respondents))
setups <- if (modelled) split(seq_len(nrow(respondents)), do.call(paste, setup_of[setup_columns]))

design_column <- function(rows, id, prefix) {
  name <- intersect(c(paste0(prefix, "_", id), id), names(rows))
  if (length(name) > 0) rows[[name[1]]] else rep(NA_character_, nrow(rows))
}

# A sample is `who`, with a row for each respondent, and their `answers`. `unit` numbers what is independent: a person
# with their twins, a persona with all its repeats, or one repeat in one condition. `cluster` joins a repeat's conditions,
# which may share a reply. A sample with weights holds a copy of itself without them. A row without a weight counts like the
# average row, and equal weights are none.
new_sample <- function(setup, who, weight, ...) {
  weight <- if (is.null(weight)) rep(1, nrow(who)) else as.numeric(weight)
  usual <- if (any(weight > 0, na.rm = TRUE)) mean(weight[which(weight > 0)]) else 1
  weight <- ifelse(is.na(weight) | abs(weight - usual) <= 1e-12 * usual, 1, weight / usual)
  sample <- list(name = do.call(paste, setup), setup = as.list(setup), who = who, weight = weight, weighted = any(weight != 1), ...)
  if (sample$weighted) sample$unweighted <- modifyList(sample, list(name = paste(sample$name, "unweighted"), weight = weight^0, weighted = FALSE))
  sample
}

# Whether the sample would give the same values of these measures again, in all of these conditions.
is_fixed <- function(sample, measures, among = conditions) {
  sample$fixed && !any(unlist(lapply(measures, `[[`, "items")) %in% unlist(sample$drawn[among]))
}

participants <- new_sample(
  as.list(setNames(rep(NA_character_, length(setup_columns)), setup_columns)), people, people[[weight_column]],
  answers = people, unit = seq_len(nrow(people)), cluster = seq_len(nrow(people)), fixed = FALSE, repeats = FALSE,
  twins = FALSE, background = function(id) design_column(people, id, "persona"))

model_samples <- lapply(setNames(nm = names(setups)), function(name) {
  rows <- setups[[name]]
  who <- respondents[rows, , drop = FALSE]
  person <- match(who$twin_of, people[["id"]])
  numbered <- function(ids) ifelse(is.na(person), nrow(people) + rows[match(ids, ids)], person)
  repeats <- all(persona[rows] == "")
  new_sample(
    setup_of[rows[1], setup_columns], who, who$weight, rows = rows, answers = as.data.frame(answered[rows, , drop = FALSE]),
    unit = numbered(if (repeats) rows else persona[rows]), cluster = numbered(if (repeats) who[["repeat"]] else persona[rows]),
    fixed = name %in% fixed_setups, drawn = drawn_variables[[name]], repeats = repeats, twins = any(!is.na(person)),
    background = function(id) {
      if (id == "language" && length(languages) > 0) return(who$language)
      ifelse(is.na(person), design_column(who[startsWith(names(who), "persona_")], id, "persona"), participants$background(id)[person])
    })
})
samples <- c(setNames(list(participants), participants$name), model_samples)
most_units <- nrow(people) + NROW(respondents)

by_setup <- function(measure) stack_rows(model_samples, function(sample) {
  values <- measure(sample)
  if (!is.null(values)) data.frame(sample$setup, values, row.names = NULL)
})

# A persona file may give an option's id or its label.
option_of <- function(given, labels) {
  if (is.null(labels)) return(given)
  plain <- function(x) tolower(trimws(x))
  place <- match(given, names(labels))
  for (table in list(names(labels), labels)) place <- ifelse(is.na(place), match(plain(given), plain(table)), place)
  names(labels)[place]
}

group_of <- function(sample, by) {
  if (by == "condition") sample$who$condition else option_of(sample$background(by), demographic_options[[by]])
}

# One row for each unit among the respondents `kept`: its weight, and its mean of each column of `values`.
by_unit <- function(sample, values, kept) {
  kept <- which(kept & sample$weight > 0)
  values <- as.matrix(values)[kept, , drop = FALSE]
  unit <- sample$unit[kept]
  first <- !duplicated(unit)
  if (!all(first)) values <- rowsum(values, unit, FALSE, na.rm = TRUE) / rowsum(1 * !is.na(values), unit, FALSE)
  list(unit = unit[first], w = sample$weight[kept][first], y = unname(values))
}

cluster_of <- function(sample, unit) sample$cluster[match(unit, sample$unit)]

# The units that have a value.
cell_of <- function(sample, values, kept) lapply(by_unit(sample, values, kept & !is.na(values)), c)
