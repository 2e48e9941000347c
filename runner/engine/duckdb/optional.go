package duckdb

// ChecksumSQL uses MD5, since hash() may change with DuckDB's version.
func (duck) ChecksumSQL(columns string) string {
	return "sum(md5_number_lower(cast(row(" + columns + ") as varchar)))"
}
