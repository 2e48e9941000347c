package syntax

// Feature is a set of ways in which engines differ. Syntax that means one thing wherever it is accepted
// needs no feature: the grammar takes it in every dialect.
type Feature uint64

// How text is cut into tokens.
const (
	// DoubleQuotedNames reads "x" as a name.
	DoubleQuotedNames Feature = 1 << iota
	// DoubleQuotedStrings reads "x" as a string. With DoubleQuotedNames too, it is a string when no column has that name.
	DoubleQuotedStrings
	// BracketNames reads [x] as a name.
	BracketNames
	// BackslashEscapes lets a backslash escape a character of a string.
	BackslashEscapes
	// BackslashInNames lets a backslash escape a character of a quoted name.
	BackslashInNames
	// TripleQuotes reads '''x''' as one string.
	TripleQuotes
	// RawStrings reads r'x' as a string with no escapes.
	RawStrings
	// DollarQuotes reads $$x$$ and $tag$x$tag$ as strings.
	DollarQuotes
	// HashComments starts a comment at #.
	HashComments
	// SlashComments starts a comment at //.
	SlashComments
	// NestedComments lets /* */ comments nest.
	NestedComments
	// DigitNames lets a bare name start with a digit.
	DigitNames

	// TrailingSelectComma allows a comma after the last item of a select list.
	TrailingSelectComma
	// TrailingCommas allows a comma at the end of most other lists.
	TrailingCommas
	// LooseWith allows a comma after the last CTE, and a CTE with no AS.
	LooseWith
	// AdjacentStrings joins strings that follow each other, and ContinuedStrings does so only across a line break.
	AdjacentStrings
	ContinuedStrings
	// EmptySelect allows a select list with no item.
	EmptySelect
	// ColonPaths reads a:b as a path into a semi-structured value.
	ColonPaths
	// PrefixAliases reads a: b as b AS a.
	PrefixAliases
	// EqualsAliases reads a = b in a select list as b AS a.
	EqualsAliases
	// Lambdas reads x -> y as a function among a call's arguments.
	Lambdas
	// JSONArrows reads x -> y as an operator.
	JSONArrows
	// CustomOperators reads any run of operator characters as an operator.
	CustomOperators
	// InlineAliases lets any expression take a name, as in WITH 1 AS x or f(a AS b).
	InlineAliases
	// Ternary reads a ? b : c.
	Ternary
	// DashedTables allows dashes in the first part of a table's name.
	DashedTables
	// StringAliases allows a string as an alias.
	StringAliases
	// StringTables allows a string as a table: a file, a stage or a plain name.
	StringTables
	// LooseKeywords lets nearly any keyword name a column.
	LooseKeywords
	// MethodCalls reads x.f(y) as f(x, y).
	MethodCalls
	// Top reads SELECT TOP n.
	Top
	// ConnectBy has hierarchical queries, with the PRIOR and CONNECT_BY_ROOT operators.
	ConnectBy
	// ArrayJoin reads ARRAY JOIN, FINAL, PREWHERE, SETTINGS and FORMAT.
	ArrayJoin
	// StatementPipes reads ->> as the end of a statement, whose rows the next one reads as $1.
	StatementPipes
	// LooseTypes takes any run of words as the type of a cast, or none, and so has no literals like DATE '2020-01-01'.
	LooseTypes
	// IsAnyValue lets IS compare with any expression.
	IsAnyValue
	// OpenComments lets the end of the text close a /* comment.
	OpenComments
	// ConvertTakesType always reads the first argument of CONVERT as a type, and ConvertTakesValue never does.
	ConvertTakesType
	ConvertTakesValue
)
