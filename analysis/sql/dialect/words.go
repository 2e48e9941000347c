package dialect

import "strings"

// The reserved words that dialects share.
const (
	ReservedEverywhere = `all and as case cast create cross current_date current_time current_timestamp distinct else except false from
		full group having in inner intersect is join left natural not null on or order outer right select table then true union
		using when where with`
	ReservedInPostgresFamily = `analyse analyze any array asc asymmetric authorization binary both check collate collation column
		concurrently constraint default deferrable desc do end fetch for foreign freeze ilike initially into isnull lateral leading
		like limit notnull offset only overlaps placing primary references returning similar some symmetric tablesample to trailing
		unique variadic verbose window`
)

// Words makes a set of lists of words with spaces between them.
func Words(lists ...string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(strings.Join(lists, " ")) {
		set[word] = true
	}
	return set
}
