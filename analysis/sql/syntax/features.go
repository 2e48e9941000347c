package syntax

// Feature is one way in which an engine reads text that others read differently, or not at all. Syntax that means one
// thing wherever it is accepted needs no feature: the parser reads it in every dialect, and it may be a Construct.
type Feature uint8

// Features is a set of them.
type Features [2]uint64

// FeatureSet makes a set.
func FeatureSet(features ...Feature) (set Features) {
	for _, feature := range features {
		set[feature/64%2] |= 1 << (feature % 64)
	}
	return set
}

func (s *Features) has(feature Feature) bool { return s[feature/64%2]&(1<<(feature%64)) != 0 }

func (s *Features) with(other Features) Features { return Features{s[0] | other[0], s[1] | other[1]} }

func (s *Features) without(other Features) Features {
	return Features{s[0] &^ other[0], s[1] &^ other[1]}
}

// The features.
const (
	// How text is cut into tokens.

	// DoubleQuotedNames reads "x" as a name.
	DoubleQuotedNames Feature = iota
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
	// OpenComments lets the end of the text close a /* comment.
	OpenComments
	// DigitNames lets a bare name start with a digit.
	DigitNames
	// HashNames lets a bare name hold # and @, and start with #.
	HashNames
	// MoneyLiterals reads $1.50 as one value.
	MoneyLiterals
	// CustomOperators reads any run of operator characters as an operator.
	CustomOperators
	// SpacedComparisons reads > = as >=.
	SpacedComparisons
	// AdjacentStrings joins strings that follow each other.
	AdjacentStrings
	// ContinuedStrings joins strings that follow each other across a line break.
	ContinuedStrings

	// Commas and words that may be left in or out.

	// TrailingSelectComma allows a comma after the last item of a select list.
	TrailingSelectComma
	// TrailingTableComma allows a comma after the last table of a FROM clause, and the last item of a PIVOT's lists.
	TrailingTableComma
	// TrailingElementComma allows a comma after the last element in square brackets or braces.
	TrailingElementComma
	// TrailingRowComma allows a comma after the last member of a row or of the list after IN.
	TrailingRowComma
	// TrailingCTEComma allows a comma after the last CTE.
	TrailingCTEComma
	// TrailingCommas allows a comma at the end of the lists that have no feature of their own.
	TrailingCommas
	// CommaBeforeJoin allows FROM a, JOIN b.
	CommaBeforeJoin
	// CTEWithoutAs allows WITH c (SELECT 1).
	CTEWithoutAs
	// UsingWithoutBrackets allows JOIN b USING k.
	UsingWithoutBrackets
	// EmptySelect allows a select list with no item.
	EmptySelect
	// OptionalSemicolons lets a reserved word that starts a statement, or GO, end the statement before it.
	OptionalSemicolons
	// StatementPipes reads ->> as the end of a statement, whose rows the next one reads as $1.
	StatementPipes

	// Names and aliases.

	// KeywordNames lets even SELECT, FROM and AND name a column or a table.
	KeywordNames
	// StrictReservedWords refuses a reserved word as a bare name, unless the grammar lists it as loosely reserved.
	StrictReservedWords
	// ReservedAfterAs lets a reserved word be the alias of a select item after AS.
	ReservedAfterAs
	// KeywordAliases lets a reserved word be the alias of a select item with no AS.
	KeywordAliases
	// StringAliases allows a string as an alias.
	StringAliases
	// DoubleQuotesMayName takes "x" for a name where no string can stand, because a setting of the engine makes it one.
	DoubleQuotesMayName
	// PrefixAliases reads a: b as b AS a.
	PrefixAliases
	// EqualsAliases reads a = b in a select list as b AS a.
	EqualsAliases
	// ArgumentAliases lets the arguments of any call and the members of a row take a name with AS.
	ArgumentAliases
	// InlineAliases lets any expression take a name with AS, by which the rest of its select may read it.
	InlineAliases
	// ScalarWith reads WITH 1 AS x.
	ScalarWith

	// Expressions.

	// ColonPaths reads a:b as a path into a semi-structured value.
	ColonPaths
	// JSONArrows reads x -> y as an operator.
	JSONArrows
	// Lambdas reads x -> y as a function among a call's arguments.
	Lambdas
	// LambdaKeyword reads lambda x: y.
	LambdaKeyword
	// TypedLambdas reads x int -> y.
	TypedLambdas
	// BareLambdaLists reads f(x, y -> z) as a lambda of two parameters.
	BareLambdaLists
	// Ternary reads a ? b : c.
	Ternary
	// BangAsNot reads a ! LIKE b as a NOT LIKE b, and so too with IN and BETWEEN.
	BangAsNot
	// SignedIntervalParts reads INTERVAL 1 DAY -2 HOURS as one interval.
	SignedIntervalParts
	// WhenLists reads CASE x WHEN 1, 2 THEN.
	WhenLists
	// IsAnyValue lets IS compare with any expression.
	IsAnyValue
	// BracketedTableAfterIn lets x IN (name) name a table.
	BracketedTableAfterIn
	// BracedParameters reads {name:Type} as a parameter.
	BracedParameters
	// EmptySubscripts reads x[] as all of the elements.
	EmptySubscripts
	// StarTransformers allows STRICT after * EXCEPT and * REPLACE, and such modifiers after COLUMNS(...).
	StarTransformers
	// ConnectBy has hierarchical queries, with the PRIOR and CONNECT_BY_ROOT operators.
	ConnectBy

	// Calls.

	// MethodCalls reads x.f(y) as f(x, y).
	MethodCalls
	// BangMethods reads model!f(x) as a call.
	BangMethods
	// StaticMethods reads geography::f(x) as a call.
	StaticMethods
	// ParametricCalls reads quantile(0.5)(x).
	ParametricCalls
	// OperatorCalls reads and(a, b), or(a, b) and in(a, b) as calls.
	OperatorCalls
	// AnyIsAggregate reads x = any(y) as a call, unless y is a query.
	AnyIsAggregate
	// AggregateClauses allows WHERE and GROUP BY inside an aggregate's brackets.
	AggregateClauses
	// RowsetFunctions gives OPENROWSET, CONTAINS and their kind the syntax that they have in T-SQL.
	RowsetFunctions

	// Types.

	// LooseTypes takes any run of words as the type of a cast, or none, and so has no literals like DATE '2020-01-01'.
	LooseTypes
	// AnyTypeLiterals lets any name before a string be its type, as in inet '::1'.
	AnyTypeLiterals
	// QualifiedTypes allows a schema before a type's name.
	QualifiedTypes
	// ArrayTypeSuffixes reads int ARRAY and int[3] as types. Elsewhere x::t[3] takes an element.
	ArrayTypeSuffixes
	// TypedConstructors reads ARRAY<t>[x] and STRUCT<t>(x).
	TypedConstructors
	// CastWithComma reads CAST(x, 'Type').
	CastWithComma
	// ParseTakesType reads PARSE(x AS t).
	ParseTakesType
	// ConvertTakesType always reads the first argument of CONVERT as a type.
	ConvertTakesType
	// ConvertTakesValue never reads the first argument of CONVERT as a type.
	ConvertTakesValue

	// Tables and clauses.

	// DashedTables allows dashes in the first part of a table's name, and a star at its end.
	DashedTables
	// OmittedDatabases lets a table's name start with dots.
	OmittedDatabases
	// QuotedPaths reads `a.b.c` as a table's name of three parts.
	QuotedPaths
	// StringTables allows a string as a table: a file, a stage or a plain name.
	StringTables
	// ArrayTables lets a path into a column of an earlier table stand as a table, which needs no join condition.
	ArrayTables
	// AtPositions reads FROM t.items AS item AT position.
	AtPositions
	// TypedAliasColumns reads AS t(a int, b text).
	TypedAliasColumns
	// ValuesIsFunction reads FROM values(...) as a call.
	ValuesIsFunction
	// Final reads FINAL after a table.
	Final
	// SampleOffset reads SAMPLE 1/2 OFFSET 1/2.
	SampleOffset
	// Prewhere reads a PREWHERE clause.
	Prewhere
	// BareTableHints reads FROM t (NOLOCK).
	BareTableHints
	// Top reads SELECT TOP (n). TOP before a number is read in every dialect.
	Top
	// ModifiersOnLastArm gives an ORDER BY or a LIMIT after a set operation to its last select.
	ModifiersOnLastArm
	// FormatClause reads FORMAT name at the end of a query.
	FormatClause
	// QueryHints reads OPTION (...) at the end of a query.
	QueryHints
	// PivotStatements reads PIVOT t ON ... and UNPIVOT t ON ... as queries.
	PivotStatements
	// DescribeQueries reads DESCRIBE, SUMMARIZE and SHOW in brackets as queries.
	DescribeQueries
)

var (
	// exclusive features shut out another reading of the same text, so a union leaves them to each member's own turn.
	exclusive = FeatureSet(StrictReservedWords, LooseTypes, IsAnyValue, OpenComments, ConvertTakesType, ConvertTakesValue)
	// contested features change the meaning of text that is also valid without them. A union is first read without them.
	contested = FeatureSet(BracketNames, BackslashEscapes, BackslashInNames, TripleQuotes, NestedComments, DigitNames, HashNames,
		MoneyLiterals, CustomOperators, OptionalSemicolons, StatementPipes, KeywordNames, KeywordAliases, DoubleQuotesMayName, EqualsAliases,
		ArgumentAliases, InlineAliases, ScalarWith, BareLambdaLists, Ternary, BracketedTableAfterIn, BracedParameters,
		StarTransformers, StaticMethods, OperatorCalls, AnyIsAggregate, AnyTypeLiterals, QualifiedTypes, ValuesIsFunction,
		Final, SampleOffset, ModifiersOnLastArm, EmptySubscripts, SignedIntervalParts, TypedLambdas,
		RowsetFunctions, ParseTakesType)
)
