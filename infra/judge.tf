variable "judge" {
  description = <<-EOT
    The model that judges. Null runs the checks alone.
    model: PROVIDER:MODEL, with gemini, openai, anthropic, vertex, bedrock or azure.
    concurrency: the most calls in flight in the whole deployment. Grouping mistakes and advice come on top, with up to 20 at once in a task.
    reach: where Vertex AI is asked: in the region, in the multi-region around it (the US or the EU), or global.
    key_version: the version of the secret PREFIX-judge-key. A vertex: model takes none, and Gemini with none is asked on Vertex AI.
    url: an https:// endpoint other than the maker's. It needs a key. Azure takes its resource's address, and Bedrock https://bedrock-runtime.REGION.amazonaws.com.
    price: US dollars for a million tokens in and out, for a model that lossmap's price table lacks. Budgets need one.
  EOT
  type = object({
    model       = string
    concurrency = optional(number, 32)
    reach       = optional(string, "region")
    key_version = optional(number)
    url         = optional(string)
    price       = optional(object({ input = number, output = number }))
  })
  default = null

  validation {
    condition     = var.judge == null ? true : can(regex("^(gemini|openai|anthropic|vertex|bedrock|azure):\\S+$", var.judge.model))
    error_message = "judge.model is PROVIDER:MODEL, with gemini, openai, anthropic, vertex, bedrock or azure. For no judge, leave judge out."
  }

  validation {
    condition     = var.judge == null ? true : contains(concat(range(4, 129, 4), range(160, 4097, 32)), var.judge.concurrency)
    error_message = "judge.concurrency must divide evenly among instances: a multiple of 4 up to 128, or of 32 up to 4096."
  }

  validation {
    condition     = var.judge == null ? true : var.judge.key_version != null || (can(regex("^(gemini|vertex):", var.judge.model)) && var.judge.url == null)
    error_message = "A judge outside Vertex AI needs a key. Put it in Secret Manager, as docs/google-cloud.md says, and set judge.key_version."
  }

  validation {
    condition     = try(var.judge.key_version, null) == null || !can(regex("^vertex:", var.judge.model))
    error_message = "A vertex: judge signs in with the functions' own accounts. Leave judge.key_version out."
  }

  validation {
    condition     = try(var.judge.url, null) != null || !can(regex("^(azure|bedrock):", var.judge.model))
    error_message = "Set judge.url: https://NAME.openai.azure.com for Azure, or https://bedrock-runtime.REGION.amazonaws.com for Bedrock."
  }

  validation {
    condition     = try(var.judge.key_version, null) == null ? true : can(regex("^[1-9][0-9]*$", var.judge.key_version))
    error_message = "judge.key_version is the number of a version of the secret, from 1 up."
  }

  validation {
    condition     = try(var.judge.url, null) == null ? true : can(regex("^https://[^\\s@?#/][^\\s@?#]*(\\?api-version=[\\w.-]+)?$", var.judge.url))
    error_message = "judge.url starts with https:// and holds no user name, password or fragment, and no query but api-version."
  }

  validation {
    condition     = var.judge == null ? true : contains(var.judge.key_version == null ? ["region", "multi-region", "global"] : ["region"], var.judge.reach)
    error_message = "judge.reach is region, multi-region or global, and only a judge on Vertex AI has one."
  }

  validation {
    condition     = try(var.judge.price, null) == null || try(min(var.judge.price.input, var.judge.price.output) >= 0, false)
    error_message = "judge.price has input and output, in US dollars for a million tokens, from 0 up."
  }

  # London and Zurich lie outside the EU.
  validation {
    condition     = try(var.judge.reach, null) != "multi-region" || (can(regex("^(us|europe)-", var.region)) && !contains(["europe-west2", "europe-west6"], var.region))
    error_message = "Vertex AI's multi-regions are the US and the EU, and ${var.region} lies in neither."
  }
}

locals {
  judge_has_key   = try(var.judge.key_version, null) != null
  judge_on_vertex = var.judge != null && !local.judge_has_key
  judge_provider  = try(split(":", var.judge.model)[0], "")
  judge_url       = try(var.judge.url, null)
  judge_callers   = var.judge == null ? [] : local.users_of.judge
  # Clustering asks a few times a run, and needs whole instances, so it takes no share of the calls.
  judges = [for name in local.judge_callers : name if name != "cluster"]

  # Each instance limits only its own calls, so the total is held by limiting the instances too.
  judge_concurrency  = try(var.judge.concurrency, 4)
  calls_per_instance = min(32, local.judge_concurrency / 4)
  judge_instances    = local.judge_concurrency / local.calls_per_instance
  # Scoring asks once for each metric, and takes whatever the other stages' quarters leave.
  judge_quarter = floor(local.judge_instances / 4)
  judge_instances_of = {
    for name in local.judges :
    name => name == "score" ? local.judge_instances - local.judge_quarter * (length(local.judges) - 1) : local.judge_quarter
  }

  # Only Gemini and OpenAI have the tier, and Vertex AI only at its global endpoint.
  judge_has_flex = var.judge == null ? true : (
    can(regex("^(gemini:|openai:|vertex:gemini)", var.judge.model)) && (local.judge_has_key || var.judge.reach == "global")
  )

  judge_environment = merge(
    { LOSSMAP_JUDGE = try(var.judge.model, "none") },
    var.judge == null ? {} : { LOSSMAP_CONCURRENCY = tostring(local.calls_per_instance) },
    try(var.judge.url, null) == null ? {} : { LOSSMAP_JUDGE_URL = var.judge.url },
    try(var.judge.price, null) == null ? {} : { LOSSMAP_JUDGE_PRICE = "${var.judge.price.input},${var.judge.price.output}" },
  )
}
