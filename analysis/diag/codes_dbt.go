package diag

// What dbt refuses while it parses.
const (
	PrivateRef Code = "private-ref"
	DbtRefuses Code = "dbt-refuses"
)
