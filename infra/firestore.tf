locals {
  # A test holds this file against the queries in the code.
  firestore = jsondecode(file("${path.module}/contract/firestore.json"))

  ttl_fields    = [for field in local.firestore.ttl : "${field.collection}.${field.field}"]
  exempt_fields = [for field in local.firestore.exemptions : "${field.collection}.${field.field}"]

  # The first apply asks for many of these at once, and a later one builds them over all that is stored.
  index_timeout = "3h"
}

resource "google_firestore_database" "state" {
  project     = var.project
  name        = var.prefix
  location_id = var.region
  type        = "FIRESTORE_NATIVE"

  # Changing the region or the key replaces a database, and that must not erase the runs.
  deletion_policy = "ABANDON"

  dynamic "cmek_config" {
    for_each = local.kms_keys

    content {
      kms_key_name = cmek_config.value
    }
  }

  depends_on = [google_project_service.api, google_kms_crypto_key_iam_member.agent]
}

resource "google_firestore_index" "this" {
  for_each = {
    for index in local.firestore.indexes :
    "${index.collection}: ${join(", ", [for field in index.fields : "${field.path} ${lower(field.order)}"])}" => index
  }

  project    = var.project
  database   = google_firestore_database.state.name
  collection = each.value.collection

  dynamic "fields" {
    for_each = each.value.fields

    content {
      field_path   = fields.value.path
      order        = fields.value.order == "CONTAINS" ? null : fields.value.order
      array_config = fields.value.order == "CONTAINS" ? "CONTAINS" : null
    }
  }

  timeouts {
    create = local.index_timeout
    delete = local.index_timeout
  }
}

resource "google_firestore_field" "this" {
  for_each = toset(concat(local.ttl_fields, local.exempt_fields))

  project    = var.project
  database   = google_firestore_database.state.name
  collection = split(".", each.key)[0]
  field      = split(".", each.key)[1]

  dynamic "ttl_config" {
    for_each = contains(local.ttl_fields, each.key) ? [true] : []

    content {}
  }

  # An empty block turns the field's own indexes off.
  dynamic "index_config" {
    for_each = contains(local.exempt_fields, each.key) ? [true] : []

    content {}
  }

  timeouts {
    create = local.index_timeout
    update = local.index_timeout
    delete = local.index_timeout
  }

  # The monitors' alert policies say why.
  depends_on = [google_monitoring_metric_descriptor.gauge]
}
