if (length(disagreeing) > 0) stop("R disagrees with: ", paste(disagreeing, collapse = ", "), call. = FALSE)
cat(if (compared > 0) sprintf("\nR agrees with all %d values compared.\n", compared) else "Nothing was compared.\n")
