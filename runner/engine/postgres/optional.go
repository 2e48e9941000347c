package postgres

// ChecksumSQL hashes a row's text, since not every type has a hash of its own.
func (server) ChecksumSQL(columns string) string {
	return "sum(hashtextextended(cast(row(" + columns + ") as text), 0))"
}
