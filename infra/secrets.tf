locals {
  # A maker's variable is read only for the maker's own address.
  key_variables = { gemini = "GEMINI_API_KEY", openai = "OPENAI_API_KEY", anthropic = "ANTHROPIC_API_KEY" }

  # One with no version is not made.
  secrets = {
    for name, secret in {
      judge-key = {
        version  = try(var.judge.key_version, null)
        variable = local.judge_url != null ? "LOSSMAP_JUDGE_API_KEY" : lookup(local.key_variables, local.judge_provider, "")
        readers  = local.judge_callers
      }
      embeddings-key = {
        version  = try(var.embeddings.key_version, null)
        variable = try(var.embeddings.url, null) != null ? "LOSSMAP_EMBEDDINGS_API_KEY" : lookup(local.key_variables, local.embeddings_provider, "")
        readers  = local.users_of.embeddings
      }
      langfuse-key = {
        version  = try(var.langfuse.key_version, null)
        variable = "LANGFUSE_SECRET_KEY"
        readers  = concat(local.users_of.traces, local.users_of.scores)
      }
      phoenix-key = {
        version  = try(var.phoenix.key_version, null)
        variable = "PHOENIX_API_KEY"
        readers  = concat(local.users_of.traces, local.users_of.scores)
      }
      webhook = {
        version  = var.webhook_version
        variable = "LOSSMAP_WEBHOOK_URL"
        readers  = local.users_of.outlet
      }
    } : name => secret if secret.version != null
  }
}

# Only the empty secrets. Their versions are added with gcloud, so no value passes through Terraform or its state.
resource "google_secret_manager_secret" "this" {
  for_each = local.secrets

  project   = var.project
  secret_id = "${var.prefix}-${each.key}"
  labels    = local.labels

  replication {
    user_managed {
      replicas {
        location = var.region

        dynamic "customer_managed_encryption" {
          for_each = local.kms_keys

          content {
            kms_key_name = customer_managed_encryption.value
          }
        }
      }
    }
  }

  depends_on = [google_project_service.api, google_kms_crypto_key_iam_member.agent]
}

resource "google_secret_manager_secret_iam_member" "reader" {
  for_each = merge([
    for name, secret in local.secrets : { for reader in secret.readers : "${reader} ${name}" => { secret = name, reader = reader } }
  ]...)

  project   = var.project
  secret_id = google_secret_manager_secret.this[each.value.secret].secret_id
  role      = "roles/secretmanager.secretAccessor"
  member    = google_service_account.function[each.value.reader].member
}
