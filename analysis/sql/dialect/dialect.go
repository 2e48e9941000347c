// Package dialect describes, as data, how the SQL of each engine is written.
package dialect

import "strings"

// Dialect is one engine's SQL. Dialects are compared by pointer and never changed.
type Dialect struct {
	// Name is dbt's adapter type, or "any".
	Name string
	// Title is the name to show in a message.
	Title string
	// Case says when two names are the same.
	Case     CaseRule
	features Feature
	quote    string
	// reserved words are, in lower case, those that must be quoted to name a column.
	reserved map[string]bool
}

// CaseRule is how an engine compares the names of columns and aliases.
type CaseRule uint8

const (
	// Insensitive names match in any case, quoted or not, and keep the case they were written in.
	Insensitive CaseRule = iota
	// InsensitiveLower names match in any case, quoted or not, and are stored in lower case.
	InsensitiveLower
	// FoldLower turns unquoted names to lower case, then compares exactly.
	FoldLower
	// FoldUpper turns unquoted names to upper case, then compares exactly.
	FoldUpper
	// Sensitive names match only as written.
	Sensitive
)

// All lists the dialects of real engines, which leaves out Any.
var All = []*Dialect{DuckDB, SQLite, Postgres, Redshift, Snowflake, BigQuery, Trino, Databricks, ClickHouse}

var otherNames = map[string]*Dialect{
	"any": Any, "postgresql": Postgres, "alloydb": Postgres, "motherduck": DuckDB,
	"athena": Trino, "presto": Trino, "starburst": Trino,
	"spark": Databricks, "glue": Databricks, "fabricspark": Databricks,
}

// ByName finds the dialect of a dbt adapter type. For a type it doesn't know it returns Any and false.
func ByName(adapterType string) (*Dialect, bool) {
	name := strings.ToLower(adapterType)
	for _, d := range All {
		if d.Name == name {
			return d, true
		}
	}
	if d, found := otherNames[name]; found {
		return d, true
	}
	return Any, false
}

func (d *Dialect) String() string { return d.Name }

// Has reports whether the dialect has any of the features.
func (d *Dialect) Has(features Feature) bool { return d.features&features != 0 }

// Reserved reports whether a word must be quoted to name a column.
func (d *Dialect) Reserved(word string) bool { return d.reserved[strings.ToLower(word)] }

// Stored is the name that the engine gives to a column written so.
func (d *Dialect) Stored(name string, quoted bool) string {
	switch {
	case d.Case == InsensitiveLower, d.Case == FoldLower && !quoted:
		return strings.ToLower(name)
	case d.Case == FoldUpper && !quoted:
		return strings.ToUpper(name)
	}
	return name
}

// Key is equal for two names exactly when the engine takes them for the same.
func (d *Dialect) Key(name string, quoted bool) string {
	if d.Case == Insensitive {
		return strings.ToLower(name)
	}
	return d.Stored(name, quoted)
}

// QuoteIdent writes a name in the dialect's quotes.
func (d *Dialect) QuoteIdent(name string) string {
	if d.Has(BackslashInNames) && d != Any {
		return d.quote + escapeWithBackslash(name, d.quote) + d.quote
	}
	return d.quote + strings.ReplaceAll(name, d.quote, d.quote+d.quote) + d.quote
}

// QuoteString writes text as a string literal.
func (d *Dialect) QuoteString(s string) string {
	if d.Has(BackslashEscapes) && d != Any {
		return "'" + escapeWithBackslash(s, "'") + "'"
	}
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}

func escapeWithBackslash(s, quote string) string {
	return strings.NewReplacer(`\`, `\\`, quote, `\`+quote, "\n", `\n`, "\r", `\r`).Replace(s)
}

// Spell writes a name as a person would: bare, so that the engine folds its case, unless it is reserved or
// is no plain word. To keep a name's exact case, use QuoteIdent.
func (d *Dialect) Spell(name string) string {
	if isPlainWord(name) && !d.Reserved(name) {
		return name
	}
	return d.QuoteIdent(name)
}

func isPlainWord(name string) bool {
	for i, c := range []byte(name) {
		letter := 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}

// Names lists the names that users can choose a dialect by.
func Names() []string {
	var names []string
	for _, d := range All {
		names = append(names, d.Name)
	}
	return append(names, Any.Name)
}
