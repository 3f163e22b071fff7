variable "schedules" {
  description = <<-EOT
    Nightly runs by name, each over one agent's sessions of the day before.
    agent: the entry agent's name.
    max_cases: the most cases in a night, as a fair sample.
    time_zone, at: when the run starts. Leave some hours for sessions to end and for a sink to write.
    paused: keeps the job, and does not fire it.
    trace_project: one of trace_projects, to read its Cloud Trace, or langfuse:PROJECT or phoenix:PROJECT.
    write_back: writes each score and diagnosis to its trace in Langfuse or Phoenix.
    sink_logs: names of logs in the bucket of log_sink. A night fails if one of them has no file at all.
    files: addresses in input_buckets, where {day} stands for each YYYY/MM/DD that is read.
    The rest are the fields of schemas/run-request.schema.json. Terraform does not know the metrics' names, so a wrong one gives a failed run.
    rulebooks can be yamldecode(file("rules.yaml")).rulebooks. The whole message may have 256 KiB.
  EOT
  type = map(object({
    agent     = string
    max_cases = number
    time_zone = optional(string, "UTC")
    at        = optional(string, "04:00")
    paused    = optional(bool, false)

    trace_project = optional(string)
    write_back    = optional(bool)
    sink_logs     = optional(list(string), [])
    files         = optional(list(string), [])

    agent_versions = optional(list(string))
    where          = optional(map(string), {})
    scope          = optional(string)
    metrics        = optional(list(string))
    language       = optional(string)
    output         = optional(string)
    votes          = optional(number)
    references     = optional(string)
    mask           = optional(bool)
    mask_fields    = optional(list(string), [])

    budget      = optional(number)
    judge_tier  = optional(string)
    judge_price = optional(object({ input = number, output = number }))

    rulebooks = optional(list(object({
      agent   = string
      version = optional(string)
      rules = list(object({
        id       = optional(string)
        text     = string
        kind     = optional(string)
        tools    = optional(list(string))
        critical = optional(bool)
      }))
    })), [])
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for name in keys(var.schedules) : can(regex("^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$", name))])
    error_message = "A schedule's name has 1 to 100 letters, digits, - or _, the first a letter or digit."
  }

  validation {
    condition     = alltrue([for night in var.schedules : can(regex("^[1-9][0-9]{0,6}$", night.max_cases))])
    error_message = "Every schedule needs max_cases, a whole number from 1 to 9999999. It caps what a night can cost."
  }

  validation {
    condition     = alltrue([for night in var.schedules : can(regex("\\S", night.agent))])
    error_message = "Every schedule names its agent."
  }

  validation {
    condition     = alltrue([for night in var.schedules : can(regex("^([01][0-9]|2[0-3]):[0-5][0-9]$", night.at))])
    error_message = "A schedule's at is a time of day, such as 04:00."
  }

  validation {
    condition     = alltrue([for night in var.schedules : can(regex("^(UTC|[A-Z][A-Za-z]+(/[A-Z][A-Za-z0-9_+-]+)+)$", night.time_zone))])
    error_message = "A schedule's time_zone is UTC or a name such as Europe/Lisbon."
  }

  validation {
    condition     = alltrue([for night in var.schedules : night.trace_project != null || length(concat(night.sink_logs, night.files)) > 0])
    error_message = "Every schedule needs something to read: trace_project, sink_logs or files."
  }

  validation {
    condition     = alltrue([for night in var.schedules : length(setsubtract(night.trace_project[*], local.allowed_projects)) == 0])
    error_message = "A schedule's trace_project must also be in trace_projects, langfuse or phoenix."
  }

  validation {
    condition     = alltrue([for night in var.schedules : night.write_back != true || can(regex("^(langfuse|phoenix):", night.trace_project))])
    error_message = "A schedule's write_back needs a trace_project of Langfuse or Phoenix."
  }

  validation {
    condition     = var.log_sink != null || alltrue([for night in var.schedules : length(night.sink_logs) == 0])
    error_message = "A schedule's sink_logs needs log_sink."
  }

  validation {
    condition = alltrue([
      for file in flatten([for night in var.schedules : concat(night.files, night.references[*])]) :
      contains(var.input_buckets, try(regex("^gs://([^/]+)", file)[0], ""))
    ])
    error_message = "Each of a schedule's files, and its references, is gs://BUCKET/PATH, in one of input_buckets."
  }

  validation {
    condition     = alltrue([for night in var.schedules : contains([1, 3, 5, 7, 9], coalesce(night.votes, 1))])
    error_message = "A schedule's votes is 1, 3, 5, 7 or 9."
  }

  validation {
    condition     = alltrue([for night in var.schedules : coalesce(night.budget, 1) > 0])
    error_message = "A schedule's budget is in US dollars, above 0."
  }

  validation {
    condition     = alltrue([for night in var.schedules : contains(["standard", "flex"], night.judge_tier == null ? "standard" : night.judge_tier)])
    error_message = "A schedule's judge_tier is standard or flex."
  }

  validation {
    condition     = local.judge_has_flex || alltrue([for night in var.schedules : night.judge_tier != "flex"])
    error_message = "Only Gemini and OpenAI have the flex tier, and Vertex AI only with judge.reach = \"global\", which lets conversations leave the region. Set that, or leave judge_tier out."
  }

  validation {
    condition     = alltrue([for night in var.schedules : night.judge_price == null || try(min(night.judge_price.input, night.judge_price.output) >= 0, false)])
    error_message = "A schedule's judge_price has input and output, in US dollars for a million tokens, from 0 up."
  }

  validation {
    condition = alltrue([
      for output in flatten([for night in var.schedules : night.output[*]]) :
      contains(setunion(var.output_buckets, [local.bucket_names.results]), try(regex("^gs://([^/]+)", output)[0], ""))
    ])
    error_message = "A schedule's output is gs://BUCKET/PATH, in the results bucket or one of output_buckets."
  }

  validation {
    condition     = alltrue([for night in var.schedules : contains(["session", "trace"], coalesce(night.scope, "session"))])
    error_message = "A schedule's scope is session or trace."
  }

  validation {
    condition = alltrue([
      for night in var.schedules : try(length(night.metrics), 1) > 0 && try(length(night.agent_versions), 1) > 0
    ])
    error_message = "An empty list of metrics or agent_versions selects nothing. Leave it out."
  }
}

locals {
  schedule_files = {
    for name, night in var.schedules :
    name => concat(night.files, [for log in night.sink_logs : "gs://${local.bucket_names.logs}/${log}/{day}/"])
  }

  schedule_requests = {
    for name, night in var.schedules : name => {
      source = merge(
        length(local.schedule_files[name]) == 0 ? {} : { files = local.schedule_files[name] },
        night.trace_project == null ? {} : {
          (try(regex("^(langfuse|phoenix):", night.trace_project)[0], "cloudTrace")) = { project = replace(night.trace_project, "/^(langfuse|phoenix):/", "") }
        },
      )
      filters = merge(
        { agents = [night.agent] },
        night.agent_versions == null ? {} : { agentVersions = night.agent_versions },
        length(night.where) == 0 ? {} : { where = [for key, value in night.where : { key = key, value = value }] },
      )
      scope      = night.scope
      metrics    = night.metrics
      language   = night.language
      output     = night.output
      writeBack  = night.write_back
      votes      = night.votes
      references = night.references
      mask       = night.mask
      maskFields = length(night.mask_fields) == 0 ? null : night.mask_fields
      budget     = night.budget
      judgeTier  = night.judge_tier
      judgePrice = night.judge_price
      rulebooks = length(night.rulebooks) == 0 ? null : [
        for book in night.rulebooks : merge(
          { for field, value in book : field => value if value != null },
          { rules = [for rule in book.rules : { for field, value in rule : field => value if value != null }] },
        )
      ]
    }
  }
}

resource "google_cloud_scheduler_job" "nightly" {
  for_each = var.schedules

  project   = var.project
  region    = var.region
  name      = "${var.prefix}-nightly-${each.key}"
  schedule  = format("%d %d * * *", split(":", each.value.at)[1], split(":", each.value.at)[0])
  time_zone = each.value.time_zone
  paused    = each.value.paused

  pubsub_target {
    topic_name = google_pubsub_topic.this["trigger"].id
    data = base64encode(jsonencode({
      schedule = {
        name     = each.key
        timeZone = each.value.time_zone
        maxCases = each.value.max_cases
        request  = { for field, value in local.schedule_requests[each.key] : field => value if value != null }
      }
    }))
  }

  # Safe, since a night's second message starts no second run.
  retry_config {
    retry_count = 3
  }

  depends_on = [google_pubsub_subscription.push]
}

resource "google_cloud_scheduler_job" "tick" {
  project  = var.project
  region   = var.region
  name     = "${var.prefix}-tick"
  schedule = "*/5 * * * *"

  pubsub_target {
    topic_name = google_pubsub_topic.this["tick"].id
    data       = base64encode("{}")
  }

  depends_on = [google_pubsub_subscription.push]
}

# Monitors, imports and dashboards should not wait five minutes. Runs are mended less often, since that republishes tasks.
resource "google_cloud_scheduler_job" "chores" {
  project  = var.project
  region   = var.region
  name     = "${var.prefix}-chores"
  schedule = "* * * * *"

  pubsub_target {
    topic_name = google_pubsub_topic.this["tick"].id
    data       = base64encode(jsonencode({ chores = true }))
  }

  depends_on = [google_pubsub_subscription.push]
}
