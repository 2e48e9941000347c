package dialect

import (
	"strconv"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// Names is how an engine resolves the names in a query, and how it names the columns of a result.
// The zero value of each field is the SQL standard's behaviour.
type Names struct {
	// What a name may mean.

	// DottedFields reads a.b as a field of column a.
	DottedFields bool
	// DottedColumns has columns with a dot in their name that need no quotes.
	DottedColumns bool
	// WholeRows reads a table's name as its row, and RowsHideColumns does so even when a column has that name.
	WholeRows, RowsHideColumns bool
	// TableNameSurvivesAlias lets a table with an alias be called by its own name too.
	TableNameSurvivesAlias bool
	// BareDateParts takes day, month and the like as arguments, without quotes.
	BareDateParts bool
	// ScriptVariables reads a name that an earlier DECLARE gave.
	ScriptVariables bool
	// DollarPositions reads $1 as the first column.
	DollarPositions bool
	// InTakesValues reads x IN name as a look inside a list or a text, unless a CTE has that name.
	InTakesValues bool
	// InLooksInside reads x IN (list) as a look inside that one list or tuple.
	InLooksInside bool
	// Sequences has s.nextval.
	Sequences bool
	// BareFunctions are called without brackets. Each entry lists the names that give one type.
	BareFunctions []BareFunctions
	// LikelierColumns lists those of them that give way even to a column that an open relation only may have.
	LikelierColumns string
	// PseudoColumns lists the columns that tables have without listing them, and PseudoPrefixes the starts of more.
	PseudoColumns, PseudoPrefixes string

	// The names of the select list.

	// AliasesIn are the clauses, besides ORDER BY, that see them.
	AliasesIn Clause
	// OutputsHideColumnsIn are the clauses, besides ORDER BY, that look among the select's outputs before its tables.
	OutputsHideColumnsIn Clause
	// AliasesSettleAmbiguityIn are the clauses, besides ORDER BY, where an alias wins if two tables have its name.
	AliasesSettleAmbiguityIn Clause
	// AliasesStandAloneIn are the clauses that take an alias only as a whole key, and not inside an expression.
	AliasesStandAloneIn Clause
	// SetOrderSees is what the ORDER BY after a set operation may name.
	SetOrderSees Reach
	// ForwardAliases lets a select item use the alias of a later one, and AliasesHideColumns lets an alias win everywhere.
	ForwardAliases, AliasesHideColumns bool
	// InlineAliases lets any expression be named with AS, for the whole select.
	InlineAliases bool
	// EqualsMayAlias reads the select item a = b as b AS a, unless a is a known column. Where only that reading
	// exists, the parser does it.
	EqualsMayAlias bool
	// AliasQualifier reads alias.a as the select item named a.
	AliasQualifier bool

	// CTEs and the tables of FROM.

	// ImplicitRecursion needs no RECURSIVE for a CTE to read itself, and ForwardCTEs none to read a later one.
	ImplicitRecursion, ForwardCTEs bool
	// ImplicitLateral lets any subquery in FROM see the tables before it.
	ImplicitLateral bool
	// PartialColumnLists lets t(a, b) name only the first columns.
	PartialColumnLists bool
	// ArrayPaths reads t.a in FROM as the elements of column a.
	ArrayPaths bool
	// AliasNamesColumn makes the alias of a function that returns one column name that column too.
	AliasNamesColumn bool
	// AliasMayNameColumn says that only some versions do that. In the others the alias alone is the whole row.
	AliasMayNameColumn bool
	Unnest             Unnest
	Pivot              Pivot

	// Joins.

	// OnSeesLaterTables lets a join's condition name the tables after it.
	OnSeesLaterTables bool
	// CommaBindsLoosely keeps the tables before a comma out of a later USING.
	CommaBindsLoosely bool
	// SemiJoinsShowBothSides lets a select read the table that a semi or anti join tests.
	SemiJoinsShowBothSides bool
	Using                  Using

	// Stars.

	// ExceptIgnoresMissing lets * EXCEPT name a column that isn't there.
	ExceptIgnoresMissing bool
	// ColumnsExpressions repeats the expression around COLUMNS(...) for each column.
	ColumnsExpressions bool

	// The names of a result's columns.

	// KeepsDeclaredCase names an output as its column was declared, rather than as the select list writes it.
	KeepsDeclaredCase bool
	// FieldNamesItem names f(x).a after its field, and CastKeepsName names cast(a as t) after its operand.
	FieldNamesItem, CastKeepsName bool
	// PathsInNames names a field a.b by its whole path, and a joined table's column t.a if the first table has an a too.
	PathsInNames bool
	// NameItem makes up the name of any other select item with no alias. exact says that its letter case is fixed.
	NameItem func(Unnamed) (name string, exact bool)
	// ValuesColumns names the columns of a VALUES list.
	ValuesColumns Numbering
	// RepeatSeparator, if any, stands before the number that the engine adds to a repeated column name.
	RepeatSeparator string
	// RepeatsAreOneColumn finds no ambiguity in a column that a subquery lists twice.
	RepeatsAreOneColumn bool

	// Ambiguous and Duplicate are the severities of those findings, or 0 where the engine has no such rule.
	Ambiguous, Duplicate diag.Severity
	// WrongCase is the severity of a name that matches a column in all but letter case.
	WrongCase diag.Severity
}

// Reach is how far a name looks into the queries of a set operation.
type Reach uint8

// Each reach includes those before it.
const (
	Output Reach = iota
	SelectLists
	Tables
)

// Using is what JOIN ... USING does to the names of its tables.
type Using struct {
	// InPlace leaves a key where the left table has it, rather than first.
	InPlace bool
	// KeepsLeftType gives a key the type of the left table's column, rather than one that holds both.
	KeepsLeftType bool
	// PrefersLeft reads any name that both sides have, a key or not, as the left side's.
	PrefersLeft bool
	// KeysWin reads the name of a key as that key, even when a table outside that join has it too.
	KeysWin bool
	// TakesKeys takes the keys out of both tables, so that t.* is without them.
	TakesKeys bool
}

// Unnest is what columns UNNEST and its like make.
type Unnest struct {
	// ValueTables makes the alias name the element, and a struct's fields the columns.
	ValueTables bool
	// KeepsStructs makes one column of an array of structs, and AliasKeepsStructs takes an array of unknown type
	// for one of plain values when there is an alias.
	KeepsStructs, AliasKeepsStructs bool
	// OpensLoneField makes a column of a struct's only field, where one name is given for it.
	OpensLoneField bool
	// SpreadsInSelect makes several columns of a struct in a select list.
	SpreadsInSelect bool
	// AliasedCallsSpread lets a function in a select list make several columns even when it has an alias.
	AliasedCallsSpread bool
}

// Pivot is how PIVOT and UNPIVOT name and order their columns.
type Pivot struct {
	// Label is the name for a value in the IN list that has no alias, or "" if that isn't known.
	// With no function, a string or a number is its own name.
	Label func(value *syntax.Literal) string
	// Column joins a label to the alias of one of some aggregates. With no function, it is label_alias.
	Column func(label string, exact bool, alias string, aggregates int) (name string, isExact bool)
	// ValuesFirst puts the value columns of an UNPIVOT before the one for the names.
	ValuesFirst bool
	// NumberLabels lets that column hold integers.
	NumberLabels bool
}

// BareFunctions are functions of one type that are called without brackets.
type BareFunctions struct {
	// Names have spaces between them.
	Names string
	Type  types.Kind
}

// SessionWords are the bare functions of PostgreSQL and its relatives that give a text.
const SessionWords = "current_user current_role current_schema current_catalog session_user user"

// Clock lists the standard's bare functions for the date and the time, and then some more.
// now is the type of current_timestamp.
func Clock(now types.Kind, more ...BareFunctions) []BareFunctions {
	return append([]BareFunctions{
		{"current_date", types.Date}, {"current_time", types.Unknown}, {"localtime", types.Time}, {"current_timestamp", now},
	}, more...)
}

// Numbering names columns by their position.
type Numbering struct {
	Prefix string
	First  int
}

// Name is that of the column at a position, counted from 0.
func (n Numbering) Name(position int) string { return n.Prefix + strconv.Itoa(n.First+position) }

// Unnamed is a select item that has no name of its own.
type Unnamed struct {
	Expr syntax.Expr
	// SQL is the text that Expr was parsed from, and Written is the item's own, with single spaces.
	SQL, Written string
	// Position counts the columns before it, and Earlier those among them that had no name either.
	Position, Earlier int
}

// AsWritten names an item by its text.
func AsWritten(item Unnamed) (name string, exact bool) { return item.Written, true }

// SingleSpaced is text with one space for each run of white space.
func SingleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }
