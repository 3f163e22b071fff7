variable "max_instances" {
  description = "The most instances of each service, and of each function but the two that judge.concurrency limits."
  type        = number
  default     = 10
  nullable    = false

  validation {
    condition     = contains(range(1, 101), var.max_instances)
    error_message = "max_instances is a whole number from 1 to 100."
  }
}

variable "max_cases" {
  description = "The most cases of a run that gives no sample of its own, such as a dropped file's. Null sets no limit."
  type        = number
  default     = 1000

  validation {
    condition     = var.max_cases == null || can(regex("^[1-9][0-9]{0,6}$", var.max_cases))
    error_message = "max_cases is a whole number from 1 to 9999999, or null for no limit."
  }
}

variable "daily_budget" {
  description = "The most that the judge and embeddings may cost in a day of UTC, in US dollars, over all runs and monitors. Work beyond it waits for the next day."
  type        = number
  default     = 100
  nullable    = false

  validation {
    condition     = var.daily_budget > 0
    error_message = "daily_budget is in US dollars, above 0."
  }
}

variable "daily_calls" {
  description = "The most calls in such a day to models whose price is not listed."
  type        = number
  default     = 20000
  nullable    = false

  validation {
    condition     = can(regex("^[1-9][0-9]{0,8}$", var.daily_calls))
    error_message = "daily_calls is a whole number from 1 to 999999999."
  }
}

variable "tracing" {
  description = "How the pipeline traces itself: otlp, trace-agent (which Google has deprecated) or off."
  type        = string
  default     = "otlp"
  nullable    = false

  validation {
    condition     = contains(["off", "otlp", "trace-agent"], var.tracing)
    error_message = "tracing is otlp, trace-agent or off."
  }
}

locals {
  # A test holds this file against what each function's code does.
  functions = jsondecode(file("${path.module}/contract/functions.json"))

  # Whichever function finds a run ended announces it, so all of them use runs and the outlet.
  accounts = merge(
    { for name, function in local.functions : name => merge(function, { uses = concat(["runs", "outlet"], function.uses) }) },
    local.services,
  )

  users_of = {
    for use in ["traces", "scores", "judge", "embeddings", "gauges", "outlet"] :
    use => [for name, account in local.accounts : name if contains(account.uses, use)]
  }

  environment = merge(local.judge_environment, local.embeddings_environment, local.vertex_environment, local.masking_environment, local.sources_environment, {
    LOSSMAP_PROJECT         = var.project
    LOSSMAP_PREFIX          = var.prefix
    LOSSMAP_ALLOWED_BUCKETS = join(",", local.allowed_buckets)
    LOSSMAP_OUTPUT_BUCKETS  = join(",", var.output_buckets)
    LOSSMAP_TRACE_PROJECTS  = join(",", local.allowed_projects)
    LOSSMAP_RETENTION_DAYS  = tostring(var.retention_days)
    LOSSMAP_MAX_CASES       = var.max_cases == null ? "" : tostring(var.max_cases)
    LOSSMAP_DAILY_BUDGET    = tostring(var.daily_budget)
    LOSSMAP_DAILY_CALLS     = tostring(var.daily_calls)
    LOSSMAP_TRACING         = var.tracing
  })

  # Tasks that wait for the judge overlap, so that its slots stay full. Any other task may need the whole of the memory.
  scaling = merge(
    { for name in keys(local.functions) : name => { instances = var.max_instances, requests = 1 } },
    { for name, instances in local.judge_instances_of : name => { instances = instances, requests = 4 } },
    { trigger = { instances = min(2, var.max_instances), requests = 8 } },
    # A tick comes every minute and may take nine, so 12 always suffice. A new project's quota may allow only 10.
    { tick = { instances = min(12, var.max_instances), requests = 1 } },
  )
}

resource "google_cloudfunctions2_function" "this" {
  for_each = local.functions

  project      = var.project
  location     = var.region
  name         = "${var.prefix}-${each.key}"
  labels       = local.labels
  kms_key_name = local.kms_key

  build_config {
    runtime           = "nodejs24"
    entry_point       = each.key
    service_account   = google_service_account.build.name
    docker_repository = google_artifact_registry_repository.images.id

    source {
      storage_source {
        bucket = google_storage_bucket_object.bundle.bucket
        object = google_storage_bucket_object.bundle.name
      }
    }
  }

  service_config {
    service_account_email = google_service_account.function[each.key].email
    ingress_settings      = "ALLOW_INTERNAL_ONLY"

    timeout_seconds                  = 540
    available_memory                 = "1Gi"
    available_cpu                    = "1"
    min_instance_count               = 0
    max_instance_count               = local.scaling[each.key].instances
    max_instance_request_concurrency = local.scaling[each.key].requests

    # The API adds LOG_EXECUTION_ID if it is missing, and every later plan would show that as a change.
    environment_variables = merge(local.environment, { LOG_EXECUTION_ID = "true" })

    dynamic "secret_environment_variables" {
      for_each = { for name, secret in local.secrets : name => secret if contains(secret.readers, each.key) }

      content {
        key        = secret_environment_variables.value.variable
        project_id = data.google_project.this.number
        secret     = google_secret_manager_secret.this[secret_environment_variables.key].secret_id
        version    = secret_environment_variables.value.version
      }
    }
  }

  # Code goes live only once it can work. The services, subscriptions and schedules all wait for the functions.
  depends_on = [
    google_firestore_field.this,
    google_firestore_index.this,
    google_project_iam_member.agent,
    google_project_iam_member.database,
    google_project_iam_member.gauge_writer,
    google_project_iam_member.trace_reader,
    google_project_iam_member.tracing,
    google_project_iam_member.vertex_caller,
    google_project_service.trace_storage,
    google_pubsub_topic_iam_member.function,
    google_storage_bucket_iam_member.function,
    google_artifact_registry_repository_iam_member.build,
    google_project_iam_member.build_logs,
    google_project_iam_member.build_source,
    google_secret_manager_secret_iam_member.reader,
  ]
}
