- id: runnel-check
  name: runnel check
  description: Report errors in a dbt, SQLBuild or Olytix project, with no warehouse.
  entry: runnel check
  language: golang
  # An edit to one file can break another, so the whole project is checked.
  pass_filenames: false
  files: (?i)\.(sql|ya?ml|csv|md|toml|py)$
- id: runnel-fmt
  name: runnel fmt
  description: Format SQL templates in the style of sqlfmt.
  entry: runnel fmt
  language: golang
  files: (?i)\.sql(\.jinja2?|\.j2)?$
  # It formats files in parallel by itself.
  require_serial: true
