mock_provider "google" {
  source = "./tests/mocks"
}

variables {
  langfuse = { project = "shop", public_key = "pk-lf-1", key_version = 2 }
  phoenix  = { projects = ["My shop"], url = "https://phoenix.example.com", key_version = 1 }
}

run "keys_go_only_to_the_functions_that_read_traces_or_write_scores" {
  variables {
    schedules = { shop = { agent = "a", max_cases = 5, trace_project = "phoenix:My shop", write_back = true } }
  }

  assert {
    condition = toset(flatten([
      for name, function in google_cloudfunctions2_function.this : [
        for secret in function.service_config[0].secret_environment_variables : "${name} ${secret.key} ${secret.secret} ${secret.version}"
      ]
      ])) == toset(flatten([
      for name in ["fetch", "tick", "report"] : ["${name} LANGFUSE_SECRET_KEY lossmap-langfuse-key 2", "${name} PHOENIX_API_KEY lossmap-phoenix-key 1"]
    ]))
    error_message = "The keys must reach fetch, tick and report, and no other function."
  }

  assert {
    condition = [
      for name in ["LOSSMAP_TRACE_PROJECTS", "LANGFUSE_BASE_URL", "LANGFUSE_PUBLIC_KEY", "PHOENIX_ENDPOINT"] :
      google_cloudfunctions2_function.this["fetch"].service_config[0].environment_variables[name]
    ] == ["langfuse:shop,phoenix:My shop", "https://cloud.langfuse.com", "pk-lf-1", "https://phoenix.example.com"]
    error_message = "The projects must be allowed, at their servers' addresses."
  }

  assert {
    condition = alltrue([
      for request in [jsondecode(base64decode(google_cloud_scheduler_job.nightly["shop"].pubsub_target[0].data)).schedule.request] :
      request.source == { phoenix = { project = "My shop" } } && request.writeBack
    ])
    error_message = "A schedule must name the project in its source's own field."
  }
}

run "a_secret_key_and_an_address_without_tls_are_refused" {
  command = plan

  variables {
    langfuse = { project = "shop", public_key = "sk-lf-1", key_version = 1 }
    phoenix  = { projects = ["shop"], url = "http://phoenix.example.com" }
  }

  expect_failures = [var.langfuse, var.phoenix]
}
