package trino

// NestedAsText goes through JSON, since no list, map or row can be cast to text.
func (cluster) NestedAsText(expression string) string {
	return "json_format(cast(" + expression + " as json))"
}
