variable "trace_projects" {
  description = "Projects whose Cloud Trace and Cloud Logging a run may read. The module grants the roles and enables the Observability API there."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for id in var.trace_projects : can(regex("^[a-z][a-z0-9.:-]{4,}[a-z0-9]$", id))])
    error_message = "Each of trace_projects is a project's id, not its name or number."
  }
}

variable "langfuse" {
  description = <<-EOT
    The Langfuse project that runs and monitors may read, and on request write scores to.
    project: its name or id.
    public_key: its public key, pk-lf-....
    key_version: the version of the secret PREFIX-langfuse-key, which holds its secret key.
    url: the server.
  EOT
  type = object({
    project     = string
    public_key  = string
    key_version = number
    url         = optional(string, "https://cloud.langfuse.com")
  })
  default = null

  validation {
    condition     = var.langfuse == null || can(regex("^[^,]{1,100}$", var.langfuse.project))
    error_message = "langfuse.project is the project's name, or its id if the name has a comma."
  }

  validation {
    condition     = !can(regex("^\\s*sk-", var.langfuse.public_key))
    error_message = "langfuse.public_key holds the secret key, which belongs in Secret Manager. Give the one that starts with pk-."
  }

  validation {
    condition     = var.langfuse == null || can(regex("^[1-9][0-9]*$", var.langfuse.key_version))
    error_message = "langfuse.key_version is the number of a version of the secret, from 1 up."
  }

  validation {
    condition     = var.langfuse == null || can(regex("^https://[^\\s@?#/][^\\s@?#]*$", var.langfuse.url))
    error_message = "langfuse.url starts with https:// and holds no user name, password, query or fragment."
  }
}

variable "phoenix" {
  description = <<-EOT
    The Phoenix projects that runs and monitors may read, and on request write scores to.
    projects: their names or ids.
    url: the server.
    key_version: the version of the secret PREFIX-phoenix-key, if the server asks for a key.
  EOT
  type = object({
    projects    = set(string)
    url         = string
    key_version = optional(number)
  })
  default = null

  validation {
    condition     = var.phoenix == null ? true : alltrue([for name in var.phoenix.projects : can(regex("^[^,/?#]{1,100}$", name))])
    error_message = "Each of phoenix.projects is a project's name, or its id if the name has a comma, /, ? or #."
  }

  validation {
    condition     = try(var.phoenix.key_version, null) == null || can(regex("^[1-9][0-9]*$", var.phoenix.key_version))
    error_message = "phoenix.key_version is the number of a version of the secret, from 1 up."
  }

  validation {
    condition     = var.phoenix == null || can(regex("^https://[^\\s@?#/][^\\s@?#]*$", var.phoenix.url))
    error_message = "phoenix.url starts with https:// and holds no user name, password, query or fragment."
  }
}

variable "input_buckets" {
  description = "Buckets of your own that a run's files, and the gs:// references in traces, may name."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for name in var.input_buckets : can(regex("^[a-z0-9][a-z0-9._-]+[a-z0-9]$", name))])
    error_message = "Each of input_buckets is a bucket's name, with no gs:// and no path."
  }

  # A reference in a trace could otherwise read another run's conversations.
  validation {
    condition     = length(setintersection(var.input_buckets, values(local.bucket_names))) == 0
    error_message = "input_buckets names one of the deployment's own buckets. Take it out: those that hold input are allowed already."
  }
}

variable "log_sink" {
  description = "Exports a project's GenAI log entries to a bucket, which a schedule reads with no call to Cloud Trace."
  type = object({
    project = string
    filter  = optional(string)
  })
  default = null

  validation {
    condition     = try(trimspace(var.log_sink.filter) != "", true)
    error_message = "An empty log_sink.filter would export every log of the project. Leave it out for the GenAI events."
  }
}

locals {
  # As LOSSMAP_TRACE_PROJECTS and a schedule's trace_project name them.
  allowed_projects = concat(
    sort(var.trace_projects),
    [for each in var.langfuse[*] : "langfuse:${each.project}"],
    flatten([for each in var.phoenix[*] : [for name in each.projects : "phoenix:${name}"]]),
  )

  sources_environment = merge(
    var.langfuse == null ? {} : { LANGFUSE_BASE_URL = var.langfuse.url, LANGFUSE_PUBLIC_KEY = var.langfuse.public_key },
    var.phoenix == null ? {} : { PHOENIX_ENDPOINT = var.phoenix.url },
  )

  allowed_buckets = concat(sort(var.input_buckets), var.log_sink == null ? [] : [local.bucket_names.logs])

  gen_ai_entries = join(" OR ", [
    "labels.\"event.name\":\"gen_ai.\"",
    "logName:\"gen_ai.\"",
    "labels.\"gen_ai.input.messages\":*",
    "labels.\"gen_ai.output.messages\":*",
  ])
}

# Without it, a new project has nowhere to store spans, and reading them fails.
resource "google_project_service" "trace_storage" {
  for_each = setsubtract(var.trace_projects, [var.project])

  project            = each.key
  service            = "observability.googleapis.com"
  disable_on_destroy = false
}

resource "google_project_iam_member" "trace_reader" {
  for_each = {
    for grant in setproduct(local.users_of.traces, var.trace_projects, ["roles/cloudtrace.user", "roles/logging.viewer"]) :
    join(" ", grant) => { function = grant[0], project = grant[1], role = grant[2] }
  }

  project = each.value.project
  role    = each.value.role
  member  = google_service_account.function[each.value.function].member
}

resource "google_logging_project_sink" "events" {
  count = var.log_sink == null ? 0 : 1

  project                = var.log_sink.project
  name                   = local.bucket_names.logs
  destination            = "storage.googleapis.com/${google_storage_bucket.this["logs"].name}"
  filter                 = coalesce(var.log_sink.filter, local.gen_ai_entries)
  unique_writer_identity = true

  depends_on = [google_project_iam_member.agent]
}

resource "google_storage_bucket_iam_member" "sink" {
  count = var.log_sink == null ? 0 : 1

  bucket = google_storage_bucket.this["logs"].name
  role   = "roles/storage.objectCreator"
  member = google_logging_project_sink.events[0].writer_identity
}
