# Reads one animal's fixes and prints its median path: Rscript forecast.R STUDY ANIMAL.
# It needs install.packages(c("httr2", "jsonlite")).

library(httr2)

misa <- function(route) {
  call <- request(Sys.getenv("MISA_URL", "http://127.0.0.1:8080")) |>
    req_url_path_append("v1", route) |>
    req_error(body = \(reply) resp_body_json(reply)$error$message)
  token <- Sys.getenv("MISA_TOKEN")
  if (nzchar(token)) req_auth_bearer_token(call, token) else call
}

arguments <- commandArgs(trailingOnly = TRUE)
study <- arguments[1]
animal <- arguments[2]

fixes <- misa("fixes:export") |>
  req_url_query(study = study, animals = animal) |>
  req_perform() |>
  resp_body_string() |>
  read.csv(text = _)
cat(nrow(fixes), "fixes until", max(fixes$timestamp), "\n")

forecast <- misa("routes:forecast") |>
  req_body_json(list(study = study, animal = animal, horizon_days = 14)) |>
  req_perform() |>
  resp_body_json(simplifyVector = TRUE)
path <- cbind(date = as.Date(forecast$days$time), forecast$median$points)
writeLines(sprintf("%s %.3f %.3f", path$date, path$latitude, path$longitude))
