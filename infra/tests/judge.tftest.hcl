mock_provider "google" {
  source = "./tests/mocks"
}

run "a_key_is_only_a_reference_to_the_secret_and_only_for_the_judging_functions" {
  variables {
    judge      = { model = "openai:gpt-6-luna", url = "https://judge.example.com/v1", key_version = 3, concurrency = 256, price = { input = 0.3, output = 2.5 } }
    embeddings = { model = "openai:text-embedding-3-small", url = "https://judge.example.com/v1" }
  }

  assert {
    condition = toset(flatten([
      for name, function in google_cloudfunctions2_function.this : [
        for secret in function.service_config[0].secret_environment_variables : "${name} ${secret.key} ${secret.secret} ${secret.version}"
      ]
    ])) == toset(formatlist("%s LOSSMAP_JUDGE_API_KEY lossmap-judge-key 3", ["prepare", "score", "classify", "cluster"]))
    error_message = "The key reaches other functions, or under another name."
  }

  assert {
    condition = (
      toset([for grant in google_secret_manager_secret_iam_member.reader : "${grant.member} ${grant.role} ${grant.secret_id}"]) ==
      toset(formatlist("serviceAccount:%s roles/secretmanager.secretAccessor lossmap-judge-key", ["prepare", "score", "classify", "cluster"])) &&
      length(google_project_iam_member.vertex_caller) == 0
    )
    error_message = "The judge's grants are not the expected ones."
  }

  assert {
    condition = alltrue([
      for function in google_cloudfunctions2_function.this :
      function.service_config[0].environment_variables == tomap(jsondecode(file("contract/expected.json")).environments.key)
    ])
    error_message = "The environment is not that of contract/expected.json."
  }
}

run "the_gemini_api_takes_its_own_variable" {
  command = plan
  variables {
    judge = { model = "gemini:gemini-3.5-flash", key_version = 1 }
  }

  assert {
    condition = (
      google_cloudfunctions2_function.this["score"].service_config[0].secret_environment_variables[0].key == "GEMINI_API_KEY" &&
      !contains(keys(google_cloudfunctions2_function.this["score"].service_config[0].environment_variables), "GOOGLE_GENAI_USE_VERTEXAI")
    )
    error_message = "A Gemini key is not passed as GEMINI_API_KEY."
  }
}

run "vertex_needs_no_secret" {
  variables {
    judge          = { model = "gemini:gemini-3.5-flash" }
    input_buckets  = ["acme-uploads"]
    output_buckets = ["acme-reports"]
    trace_projects = ["acme-agents", "acme-staging"]
    log_sink       = { project = "acme-agents" }
    retention_days = 14
  }

  assert {
    condition     = length(google_secret_manager_secret.this) == 0 && contains(keys(google_project_service.api), "aiplatform")
    error_message = "Vertex AI is not enabled, or has a secret."
  }

  assert {
    condition = alltrue([
      for function in google_cloudfunctions2_function.this :
      function.service_config[0].environment_variables == tomap(jsondecode(file("contract/expected.json")).environments.vertex)
    ])
    error_message = "The environment is not that of contract/expected.json."
  }
}

run "without_a_judge_every_stage_has_max_instances" {
  variables {
    max_instances = 7
  }

  assert {
    condition = alltrue([
      for name, function in google_cloudfunctions2_function.this :
      function.service_config[0].max_instance_count == 7 if !contains(["trigger", "tick"], name)
    ])
    error_message = "A stage ignores max_instances."
  }

  assert {
    condition = alltrue([
      for function in google_cloudfunctions2_function.this :
      function.service_config[0].environment_variables == tomap(jsondecode(file("contract/expected.json")).environments.none)
    ])
    error_message = "The environment is not that of contract/expected.json."
  }
}

run "the_instances_make_4_calls_at_once_in_all" {
  command = plan
  variables {
    judge = { model = "gemini:gemini-3.5-flash", concurrency = 4 }
  }

  assert {
    condition = 4 == sum([
      for service in [for name, function in google_cloudfunctions2_function.this : function.service_config[0] if contains(["prepare", "score", "classify"], name)] :
      service.max_instance_count * service.environment_variables.LOSSMAP_CONCURRENCY
    ])
    error_message = "The instances' calls do not add up to judge.concurrency."
  }

  assert {
    condition     = alltrue([for function in google_cloudfunctions2_function.this : contains(range(1, 101), function.service_config[0].max_instance_count)])
    error_message = "A function's limit is 0, which means none, or a fraction, or over 100."
  }
}

run "the_instances_make_160_calls_at_once_in_all" {
  command = plan
  variables {
    judge = { model = "gemini:gemini-3.5-flash", concurrency = 160 }
  }

  assert {
    condition = 160 == sum([
      for service in [for name, function in google_cloudfunctions2_function.this : function.service_config[0] if contains(["prepare", "score", "classify"], name)] :
      service.max_instance_count * service.environment_variables.LOSSMAP_CONCURRENCY
    ])
    error_message = "The instances' calls do not add up to judge.concurrency."
  }

  assert {
    condition     = alltrue([for function in google_cloudfunctions2_function.this : contains(range(1, 101), function.service_config[0].max_instance_count)])
    error_message = "A function's limit is 0, which means none, or a fraction, or over 100."
  }
}

run "the_instances_make_4096_calls_at_once_in_all" {
  command = plan
  variables {
    judge = { model = "gemini:gemini-3.5-flash", concurrency = 4096 }
  }

  assert {
    condition = 4096 == sum([
      for service in [for name, function in google_cloudfunctions2_function.this : function.service_config[0] if contains(["prepare", "score", "classify"], name)] :
      service.max_instance_count * service.environment_variables.LOSSMAP_CONCURRENCY
    ])
    error_message = "The instances' calls do not add up to judge.concurrency."
  }

  assert {
    condition     = alltrue([for function in google_cloudfunctions2_function.this : contains(range(1, 101), function.service_config[0].max_instance_count)])
    error_message = "A function's limit is 0, which means none, or a fraction, or over 100."
  }
}

run "clustering_keeps_whole_instances_beside_a_judge" {
  command = plan
  variables {
    judge = { model = "gemini:gemini-3.5-flash" }
  }

  assert {
    condition = alltrue([
      for service in google_cloudfunctions2_function.this["cluster"].service_config :
      service.max_instance_count == 10 && service.max_instance_request_concurrency == 1
    ])
    error_message = "Cluster tasks share an instance's memory."
  }
}

run "anthropic_takes_its_own_variable" {
  command = plan
  variables {
    judge = { model = "anthropic:claude-sonnet-5-5", key_version = 1 }
  }

  assert {
    condition     = google_cloudfunctions2_function.this["score"].service_config[0].secret_environment_variables[0].key == "ANTHROPIC_API_KEY"
    error_message = "The key has another name."
  }
}

run "azure_takes_an_address_with_a_version" {
  command = plan
  variables {
    judge = { model = "azure:judge", key_version = 1, url = "https://acme.openai.azure.com?api-version=2024-10-21" }
  }

  assert {
    condition     = google_cloudfunctions2_function.this["score"].service_config[0].secret_environment_variables[0].key == "LOSSMAP_JUDGE_API_KEY"
    error_message = "The key has another name."
  }
}

run "claude_on_vertex_leaves_gemini_its_key" {
  command = plan
  variables {
    judge      = { model = "vertex:claude-sonnet-5-5", reach = "multi-region" }
    embeddings = { model = "gemini:gemini-embedding-001", key_version = 1 }
  }

  assert {
    condition = (
      google_cloudfunctions2_function.this["score"].service_config[0].environment_variables.GOOGLE_CLOUD_LOCATION == "eu" &&
      !contains(keys(google_cloudfunctions2_function.this["cluster"].service_config[0].environment_variables), "GOOGLE_GENAI_USE_VERTEXAI") &&
      length(setsubtract(["prepare", "score", "classify", "cluster"], keys(google_project_iam_member.vertex_caller))) == 0
    )
    error_message = "Vertex AI is not set up for Claude alone."
  }
}

run "bedrock_with_no_address_is_refused" {
  command = plan
  variables {
    judge = { model = "bedrock:amazon.nova-pro-v1:0", key_version = 1 }
  }
  expect_failures = [var.judge]
}

run "a_key_for_vertex_is_refused" {
  command = plan
  variables {
    judge = { model = "vertex:claude-sonnet-5-5", key_version = 1 }
  }
  expect_failures = [var.judge]
}

run "flex_outside_the_global_endpoint_is_refused" {
  command = plan
  variables {
    judge          = { model = "gemini:gemini-3.5-flash", reach = "multi-region" }
    trace_projects = ["acme-agents"]
    schedules      = { support = { agent = "support", max_cases = 5, trace_project = "acme-agents", judge_tier = "flex" } }
  }
  expect_failures = [var.schedules]
}

run "flex_at_the_global_endpoint_is_taken" {
  command = plan
  variables {
    judge          = { model = "gemini:gemini-3.5-flash", reach = "global" }
    trace_projects = ["acme-agents"]
    schedules      = { support = { agent = "support", max_cases = 5, trace_project = "acme-agents", judge_tier = "flex" } }
  }

  assert {
    condition     = google_cloudfunctions2_function.this["score"].service_config[0].environment_variables.GOOGLE_CLOUD_LOCATION == "global"
    error_message = "The judge is asked elsewhere."
  }
}
