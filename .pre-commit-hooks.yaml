- id: runnel-check
  name: runnel check
  description: Report errors in a dbt, SQLBuild or Olytix project, with no warehouse.
  entry: runnel check
  language: golang
  # An edit to one file can break another, so the whole project is checked.
  pass_filenames: false
  files: (?i)\.(sql|ya?ml|csv|md|toml|py)$
