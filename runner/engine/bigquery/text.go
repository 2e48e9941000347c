package bigquery

// NestedAsText goes through JSON, since no array or struct can be cast to text.
func (warehouse) NestedAsText(expression string) string { return "to_json_string(" + expression + ")" }
