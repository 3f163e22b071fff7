mock_provider "google" {
  source = "./tests/mocks"
}

run "conversations_are_deleted_when_their_time_is_up" {
  command = plan
  variables {
    retention_days         = 14
    results_retention_days = 90
    log_sink               = { project = "acme-agents" }
  }

  assert {
    condition = {
      for purpose, bucket in google_storage_bucket.this :
      purpose => join(",", [for rule in bucket.lifecycle_rule : "${one(rule.action).type} ${one(rule.condition).age}"])
    } == { artifacts = "Delete 14", drop = "Delete 14", logs = "Delete 14", results = "Delete 90", source = "" }
    error_message = "A bucket keeps its objects for another time."
  }

  assert {
    condition     = alltrue([for bucket in google_storage_bucket.this : bucket.soft_delete_policy[0].retention_duration_seconds == 0])
    error_message = "A bucket keeps what was deleted."
  }
}

run "results_last_as_long_as_the_rest_by_default" {
  command = plan
  variables {
    retention_days = 14
  }

  assert {
    condition     = one(google_storage_bucket.this["results"].lifecycle_rule[0].condition).age == 14
    error_message = "Results are kept for another time."
  }
}

run "the_buckets_and_the_database_have_the_names_that_the_code_uses" {
  command = plan

  assert {
    condition = (
      { for purpose, bucket in google_storage_bucket.this : purpose => bucket.name if purpose != "source" } == jsondecode(file("contract/expected.json")).buckets &&
      google_firestore_database.state.name == jsondecode(file("contract/expected.json")).database
    )
    error_message = "The names are not those of contract/expected.json."
  }
}

run "firestore_has_the_indexes_exemptions_and_ttl_of_the_contract" {
  command = plan

  assert {
    condition = toset([
      for index in google_firestore_index.this :
      jsonencode({ collection = index.collection, fields = [for field in index.fields : { path = field.field_path, order = coalesce(field.order, field.array_config) }] })
    ]) == toset([for index in jsondecode(file("contract/firestore.json")).indexes : jsonencode(index)])
    error_message = "The indexes are not those of contract/firestore.json."
  }

  assert {
    condition = (
      toset([for field in google_firestore_field.this : { collection = field.collection, field = field.field } if length(field.ttl_config) == 1]) ==
      toset(jsondecode(file("contract/firestore.json")).ttl)
    )
    error_message = "The TTL fields are not those of contract/firestore.json."
  }

  assert {
    condition = (
      toset([for field in google_firestore_field.this : { collection = field.collection, field = field.field } if try(length(field.index_config[0].indexes) == 0, false)]) ==
      toset(jsondecode(file("contract/firestore.json")).exemptions)
    )
    error_message = "The exemptions are not those of contract/firestore.json."
  }

  assert {
    condition     = toset(concat(values(google_firestore_index.this)[*].database, values(google_firestore_field.this)[*].database)) == toset(["lossmap"])
    error_message = "An index is in another database."
  }
}
