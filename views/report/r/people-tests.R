# ---- Tests of the people's scores, which use no weights ----

kruskal <- function(id) {
  data <- droplevels(na.omit(data.frame(y = scored[[id]], condition)))
  if (nlevels(data$condition) < 2) return(NULL)
  test <- kruskal.test(y ~ condition, data)
  data.frame(score = id, h = unname(test$statistic), df = unname(test$parameter), p = test$p.value)
}

# Dunn (1964), with the correction for ties.
dunn <- function(id) {
  data <- droplevels(na.omit(data.frame(y = scored[[id]], condition)))
  if (nlevels(data$condition) < 2 || var(data$y) == 0) return(NULL)
  ranks <- rank(data$y)
  total <- length(ranks)
  ties <- as.numeric(table(ranks))
  variance <- total * (total + 1) / 12 - sum(ties^3 - ties) / (12 * (total - 1))
  means <- tapply(ranks, data$condition, mean)
  sizes <- tapply(ranks, data$condition, length)
  pairs <- combn(levels(data$condition), 2)
  a <- pairs[1, ]
  b <- pairs[2, ]
  z <- as.numeric((means[a] - means[b]) / sqrt(variance * (1 / sizes[a] + 1 / sizes[b])))
  p <- 2 * pnorm(-abs(z))
  data.frame(score = id, a, b, z, p, p_holm = p.adjust(p, "holm"), p_bonferroni = p.adjust(p, "bonferroni"))
}

# Cronbach's alpha with Feldt's (1965) interval, from those who answered every item.
reliability <- function(id, among = TRUE) {
  items <- na.omit(keyed_items(people[among, , drop = FALSE], scores[[id]]))
  k <- ncol(items)
  n <- nrow(items)
  if (k < 2 || n < 2) return(NULL)
  alpha <- k / (k - 1) * (1 - sum(apply(items, 2, var)) / var(rowSums(items)))
  bounds <- 1 - (1 - alpha) * qf(c(0.975, 0.025), n - 1, (n - 1) * (k - 1))
  data.frame(score = id, items = k, n, alpha, ci_low = bounds[1], ci_high = bounds[2])
}

two_way <- function(id, robust) stack_rows(names(factors), function(name) {
  data <- droplevels(na.omit(data.frame(y = scored[[id]], a = condition, b = factor(people[[name]], factors[[name]]))))
  if (nlevels(data$a) < 2 || nlevels(data$b) < 2) return(NULL)
  spread <- tapply(data$y, data[c("a", "b")], var)
  if (!isTRUE(if (robust) all(spread > 0) else any(spread > 0))) return(NULL)
  fit <- lm(y ~ a * b, data)
  tests <- if (robust) suppressMessages(car::Anova(fit, type = 2, white.adjust = "hc3")) else anova(fit)
  tests <- as.data.frame(tests)[match(c("a", "b", "a:b"), rownames(tests)), ]
  data.frame(score = id, factor = name, effect = c("condition", name, "interaction"),
             f = tests[[if (robust) "F" else "F value"]], p = tests[["Pr(>F)"]])
})

check_table("kruskal_wallis", "score", by_score(kruskal))
check_table("dunn", c("score", "a", "b"), by_score(dunn))
check_table("reliability", "score", by_score(reliability))
if ("reliability_by_group" %in% exported) {
  listed <- unique(read_export("reliability_by_group")[c("by", "group")])
  check_table("reliability_by_group", c("by", "group", "score"), stack_rows(seq_len(nrow(listed)), function(i) {
    found <- by_score(reliability, among = group_of(participants, listed$by[i]) %in% listed$group[i])
    if (!is.null(found)) data.frame(listed[i, ], found, row.names = NULL)
  }))
}
check_table("anova_type_1", c("score", "factor", "effect"), by_score(two_way, robust = FALSE))
if ("anova_hc3" %in% exported && !requireNamespace("car", quietly = TRUE)) {
  cat("\nanova_hc3.csv was not checked. It needs the package car: install.packages(\"car\").\n")
} else {
  check_table("anova_hc3", c("score", "factor", "effect"), by_score(two_way, robust = TRUE))
}
