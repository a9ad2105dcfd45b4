# ---- Prompt sensitivity ----

# The spread of a score's mean over the baseline and the variants of one category.
pss <- function(first) if (first$setup$variant == baseline) stack_rows(names(categories), function(category) {
  others <- lapply(categories[[category]], function(variant) model_samples[[do.call(paste, replace(first$setup, "variant", variant))]])
  others <- Filter(length, others)
  if (length(others) > 0) by_score(function(score) {
    names <- data.frame(first$setup[setup_columns != "variant"], category, score)
    changes <- function(prompt) !all(scores[[score]]$items %in% unchanged[[with(prompt$setup, paste(model, role, variant, language))]])
    prompts <- c(list(first), Filter(changes, others))
    if (length(prompts) == 1) return(data.frame(names, pss = NA, pss_prosa = NA))
    means <- na.omit(do.call(cbind, lapply(prompts, function(prompt) condition_means(prompt, score_of(prompt$answers, scores[[score]])))))
    data.frame(names, pss = mean((means - rowMeans(means))^2) / scores[[score]]$width^2,
               pss_prosa = if (nrow(means) > 0) mean(apply(means, 1, function(x) mean(dist(x)))) else NA)
  })
})

check_table("pss", c(setdiff(setup_columns, "variant"), "category", "score"), stack_rows(model_samples, pss))
