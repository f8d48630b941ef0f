# tree.R FILE: time the fit alone of rpart's largest tree, without its optional work.
# Prints seconds, megabytes and training errors. rpart stops at depth 30.
library(rpart)
path <- commandArgs(TRUE)[1]
types <- sapply(read.delim(path, nrows = 1000, quote = ""),
                function(column) if (is.numeric(column)) "numeric" else "factor")
types[length(types)] <- "factor"
data <- read.delim(path, colClasses = unname(types), quote = "")
names(data)[ncol(data)] <- "label"
control <- rpart.control(cp = 0, minsplit = 2, minbucket = 1, xval = 0, maxcompete = 0,
                         maxsurrogate = 0)
seconds <- c()
while (length(seconds) < 5 && sum(seconds) < 8) {
  seconds <- c(seconds, system.time(fit <- rpart(label ~ ., data, control = control))[["elapsed"]])
}
peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
errors <- sum(fit$frame$dev[fit$frame$var == "<leaf>"])
cat(median(seconds), as.numeric(gsub("[^0-9]", "", peak)) %/% 1024, errors, "\n")
