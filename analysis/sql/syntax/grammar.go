package syntax

import (
	"cmp"
	"maps"
	"strings"
)

// Grammar is how one engine's SQL is written. It is never changed once made.
type Grammar struct {
	// Title is the engine's name in a message.
	Title string
	// Case says when two names are the same.
	Case CaseRule
	// CollationMayMindCase says that a database may be set up to tell cases apart, though Case does not.
	CollationMayMindCase bool
	// DotsReadJSON says that in a.b, b may be a key of JSON, whose case matters.
	DotsReadJSON bool
	Features     Features
	// Lacks lists what every current version and mode of the engine refuses.
	Lacks []Construct
	// Instead says how to write a construct here, where the usual advice doesn't hold.
	Instead map[Construct]string
	// JoinWords are the words that the engine takes before JOIN, but does not reserve.
	JoinWords []string
	// OmittedSchema is the schema that database..table means.
	OmittedSchema string
	// Quote is the mark around a quoted name.
	Quote string
	// ReservedWords are, in lower case, those that must be quoted to name a column.
	ReservedWords map[string]bool
	// LooselyReserved are those of them that some version or mode takes for a bare name somewhere. See StrictReservedWords.
	LooselyReserved []string
	// members are the grammars that a Union joins.
	members []*Grammar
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

// Union is the grammar that accepts what any of the members accepts.
func Union(members []*Grammar) *Grammar {
	union := &Grammar{Title: "SQL", Case: Insensitive, Quote: `"`, ReservedWords: map[string]bool{}, members: members}
	for _, member := range members {
		union.Features = union.Features.with(member.Features)
		union.DotsReadJSON = union.DotsReadJSON || member.DotsReadJSON
		union.OmittedSchema = cmp.Or(union.OmittedSchema, member.OmittedSchema)
		maps.Copy(union.ReservedWords, member.ReservedWords)
	}
	union.Features = union.Features.without(exclusive)
	return union
}

// IsUnion reports whether the grammar joins those of several engines.
func (g *Grammar) IsUnion() bool { return g.members != nil }

// Has reports whether the grammar has a feature.
func (g *Grammar) Has(feature Feature) bool { return g.Features.has(feature) }

// Reserved reports whether a word must be quoted to name a column.
func (g *Grammar) Reserved(word string) bool { return g.ReservedWords[strings.ToLower(word)] }

// Stored is the name that the engine gives to a column written so.
func (g *Grammar) Stored(name string, quoted bool) string {
	switch {
	case g.Case == InsensitiveLower, g.Case == FoldLower && !quoted:
		return strings.ToLower(name)
	case g.Case == FoldUpper && !quoted:
		return strings.ToUpper(name)
	}
	return name
}

// Key is equal for two names exactly when the engine takes them for the same.
func (g *Grammar) Key(name string, quoted bool) string {
	if g.Case == Insensitive {
		return strings.ToLower(name)
	}
	return g.Stored(name, quoted)
}

// QuoteIdent writes a name in the grammar's quotes.
func (g *Grammar) QuoteIdent(name string) string {
	if g.Has(BackslashInNames) && !g.IsUnion() {
		return g.Quote + escapeWithBackslash(name, g.Quote) + g.Quote
	}
	return g.Quote + strings.ReplaceAll(name, g.Quote, g.Quote+g.Quote) + g.Quote
}

// QuoteString writes text as a string literal.
func (g *Grammar) QuoteString(s string) string {
	if g.Has(BackslashEscapes) && !g.IsUnion() {
		return "'" + escapeWithBackslash(s, "'") + "'"
	}
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}

func escapeWithBackslash(s, quote string) string {
	if !strings.ContainsAny(s, "\\\n\r") && !strings.Contains(s, quote) {
		return s
	}
	return strings.NewReplacer(`\`, `\\`, quote, `\`+quote, "\n", `\n`, "\r", `\r`).Replace(s)
}

// Spell writes a name as a person would: bare, so that the engine folds its case, unless it is reserved or
// is no plain word. To keep a name's exact case, use QuoteIdent.
func (g *Grammar) Spell(name string) string {
	if isPlainWord(name) && !g.Reserved(name) {
		return name
	}
	return g.QuoteIdent(name)
}

func isPlainWord(name string) bool {
	for i, c := range []byte(name) {
		if !isLetter(c) && c != '_' && (i == 0 || !isDigit(c)) {
			return false
		}
	}
	return name != ""
}
