package syntax

import (
	"cmp"
	"slices"

	"runnel/analysis/text"
)

// Construct is syntax that the parser reads in every dialect, and that some engines lack.
type Construct uint8

// The constructs. The table below says what each is.
const (
	Qualify Construct = iota
	ClauseAfterQualify
	HavingBeforeGroupBy
	GroupByAll
	GroupingSets
	WithRollup
	DistinctOn
	FromFirst
	Pipes
	RecursiveKeyword
	MaterializedCTE
	StarExcept
	StarExclude
	StarReplace
	StarRename

	LimitClause
	LimitWithComma
	FetchClause
	TopClause
	OffsetWithoutLimit
	OffsetAfterLimit
	OffsetWithoutOrder
	NullsFirstOrLast

	BareSetOperator
	DistinctSetOperator
	ExceptOrIntersectAll
	Minus
	UnionByName
	MixedSetOperators
	BracketedArm
	ModifiersBeforeSetOperator

	InnerJoinWithoutCondition
	OuterJoinWithoutCondition
	ConditionOnCrossJoin
	BareOuterJoin
	JoinUsing
	NaturalJoin
	SemiJoin
	AsofJoin
	Apply
	Lateral
	LateralView
	PivotClause
	AliasColumns
	ValuesTable
	SubqueryWithoutAlias

	Backticks
	DoubleColonCast
	TryCast
	SafeCast
	TypedLiteral
	IntervalLiteral
	UnquotedInterval
	BracketArray
	ArrayKeyword
	BraceStruct
	ILike
	RLike
	Regexp
	SimilarTo
	DoubleEquals
	NullSafeEquals
	PercentOperator
	DivOperator
	ArrowOperator
	ArrowLambda
	ChainedComparison
	IsTrue
	AtTimeZone

	Extract
	FilterClause
	WithinGroup
	OrderInAggregate
	NullsInsideCall
	NullsAfterCall
)

// constructs says for each what the engine does not accept, and what most engines that lack it take in its place.
var constructs = [...]struct{ what, instead string }{
	Qualify:             {"QUALIFY", "Select the window function in a subquery or a CTE, and filter on it with WHERE."},
	ClauseAfterQualify:  {"this clause after QUALIFY", "Write WHERE, GROUP BY and HAVING before QUALIFY."},
	HavingBeforeGroupBy: {"GROUP BY after HAVING", "Write GROUP BY first."},
	GroupByAll:          {"GROUP BY ALL", "List the columns to group by."},
	GroupingSets:        {"GROUPING SETS", "Write one select for each grouping, and join them with UNION ALL."},
	WithRollup:          {"WITH ROLLUP or WITH CUBE", "Write GROUP BY ROLLUP (a, b) or GROUP BY CUBE (a, b)."},
	DistinctOn:          {"DISTINCT ON", "Keep the rows where row_number() over (partition by ... order by ...) is 1."},
	FromFirst:           {"a query that starts with FROM", "Write SELECT and its columns before FROM."},
	Pipes:               {"the pipe operator |>", "Write each step as a CTE."},
	RecursiveKeyword:    {"RECURSIVE", "Remove it: a CTE may read itself without it."},
	MaterializedCTE:     {"MATERIALIZED", "Remove it."},
	StarExcept:          {"* EXCEPT", listColumns},
	StarExclude:         {"* EXCLUDE", listColumns},
	StarReplace:         {"* REPLACE", listColumns},
	StarRename:          {"* RENAME", listColumns},

	LimitClause:        {"LIMIT", "Write SELECT TOP n, or ORDER BY ... OFFSET m ROWS FETCH NEXT n ROWS ONLY."},
	LimitWithComma:     {"LIMIT m, n", "Write LIMIT n OFFSET m."},
	FetchClause:        {"FETCH", "Write LIMIT n."},
	TopClause:          {"TOP", "Write LIMIT n at the end of the query."},
	OffsetWithoutLimit: {"OFFSET with no LIMIT before it", "Write LIMIT n OFFSET m."},
	OffsetAfterLimit:   {"OFFSET after LIMIT", "Write OFFSET m LIMIT n."},
	OffsetWithoutOrder: {"OFFSET or FETCH with no ORDER BY", "Add an ORDER BY, or write SELECT TOP n."},
	NullsFirstOrLast:   {"NULLS FIRST or NULLS LAST", "Sort first by CASE WHEN x IS NULL THEN 1 ELSE 0 END."},

	BareSetOperator:            {"a set operator with no ALL or DISTINCT", "Add DISTINCT, or ALL to keep repeated rows."},
	DistinctSetOperator:        {"DISTINCT after a set operator", "Remove it: repeated rows are dropped unless you write ALL."},
	ExceptOrIntersectAll:       {"EXCEPT ALL or INTERSECT ALL", "Number the repeated rows with row_number() on each side, and drop ALL."},
	Minus:                      {"MINUS", "Write EXCEPT."},
	UnionByName:                {"BY NAME", "List the same columns in the same order in each select."},
	MixedSetOperators:          {"different set operators side by side", "Add brackets to say which comes first."},
	BracketedArm:               {"brackets around the operand of a set operator", "Write SELECT * FROM (...)."},
	ModifiersBeforeSetOperator: {"ORDER BY or LIMIT before a set operator", "Move that select into a CTE, or the clause to the end."},

	InnerJoinWithoutCondition: {"a JOIN with no ON or USING", "Add the condition, or write CROSS JOIN."},
	OuterJoinWithoutCondition: {"an outer join with no ON or USING", "Add the condition. ON 1 = 1 keeps every pair of rows."},
	ConditionOnCrossJoin:      {"a condition on a CROSS or NATURAL join", "Write a plain JOIN, or remove the condition."},
	BareOuterJoin:             {"OUTER JOIN with no side", "Write LEFT, RIGHT or FULL before it."},
	JoinUsing:                 {"USING", "Write ON a.key = b.key."},
	NaturalJoin:               {"NATURAL JOIN", "Name the columns to join on."},
	SemiJoin:                  {"SEMI or ANTI joins", "Write WHERE EXISTS (...) or WHERE NOT EXISTS (...)."},
	AsofJoin:                  {"ASOF JOIN", "Join on the range, and keep the nearest row with row_number()."},
	Apply:                     {"APPLY", "Write CROSS JOIN LATERAL, or LEFT JOIN LATERAL ... ON TRUE."},
	Lateral:                   {"LATERAL", "Write a subquery in the select list, or a plain join."},
	LateralView:               {"LATERAL VIEW", "Write CROSS JOIN UNNEST(...)."},
	PivotClause:               {"PIVOT or UNPIVOT", "Write an aggregate of a CASE for each column, or UNION ALL to unpivot."},
	AliasColumns:              {"column names after a table's alias", "Name the columns inside the subquery, with AS."},
	ValuesTable:               {"VALUES as a table", "Write a SELECT for each row, joined by UNION ALL."},
	SubqueryWithoutAlias:      {"a subquery in FROM with no alias", "Add AS and a name after it."},

	Backticks:         {"backticks around a name", `Write the name in double quotes: "name".`},
	DoubleColonCast:   {"the :: cast", "Write CAST(x AS type)."},
	TryCast:           {"TRY_CAST", "Test the value in a CASE, then write CAST."},
	SafeCast:          {"SAFE_CAST", "Write TRY_CAST."},
	TypedLiteral:      {"a type before a string", "Write CAST('...' AS type)."},
	IntervalLiteral:   {"INTERVAL", "Call the engine's function that adds to a date."},
	UnquotedInterval:  {"an interval whose amount is not a string", "Write INTERVAL '1' DAY, and multiply that by an amount that varies."},
	BracketArray:      {"an array in bare brackets", "Write ARRAY[a, b]."},
	ArrayKeyword:      {"ARRAY[...]", "Write array(a, b)."},
	BraceStruct:       {"a struct in braces", "Write ROW(a, b), or call a function that builds JSON."},
	ILike:             {"ILIKE", "Write lower(a) LIKE lower(b)."},
	RLike:             {"RLIKE", "Write regexp_like(a, pattern)."},
	Regexp:            {"the REGEXP operator", "Write regexp_like(a, pattern)."},
	SimilarTo:         {"SIMILAR TO", "Write LIKE, or match a regular expression."},
	DoubleEquals:      {"==", "Write =."},
	NullSafeEquals:    {"<=>", "Write IS NOT DISTINCT FROM."},
	PercentOperator:   {"the % operator", "Write mod(a, b)."},
	DivOperator:       {"the DIV operator", "Divide with /, and drop the fraction."},
	ArrowOperator:     {"the -> and ->> operators on JSON", "Write json_value(x, '$.key')."},
	ArrowLambda:       {"a lambda", "Turn the elements into rows, and work on those."},
	ChainedComparison: {"one comparison after another", "Join the two with AND, or add brackets."},
	IsTrue:            {"IS TRUE or IS FALSE", "Compare with 1 or 0."},
	AtTimeZone:        {"AT TIME ZONE here", "Call the engine's function that changes a time zone."},

	Extract:          {"EXTRACT", "Write datepart(part, x)."},
	FilterClause:     {"FILTER after an aggregate", "Move the condition into the argument: sum(CASE WHEN c THEN x END)."},
	WithinGroup:      {"WITHIN GROUP", "Write ORDER BY inside the call's brackets."},
	OrderInAggregate: {"ORDER BY inside a call", "Write WITHIN GROUP (ORDER BY ...) after the call."},
	NullsInsideCall:  {"IGNORE NULLS or RESPECT NULLS inside a call", "Write it after the closing bracket."},
	NullsAfterCall:   {"IGNORE NULLS or RESPECT NULLS after a call", "Write it before the closing bracket."},
}

const listColumns = "List the columns, or let dbt_utils.star list them."

// mostRefusals keeps a text that was written for another engine from drowning the report.
const mostRefusals = 100

func (p *parser) lacks(c Construct) bool { return slices.Contains(p.grammar.Lacks, c) }

// uses notes a construct whose first word is the current token.
func (p *parser) uses(c Construct) { p.usesAt(c, p.tok.Span) }

func (p *parser) usesIf(used bool, c Construct) {
	if used {
		p.uses(c)
	}
}

// usesAt notes a construct, which is refused if the engine lacks it.
func (p *parser) usesAt(c Construct, span text.RenderedSpan) {
	if p.lacks(c) {
		p.refuseConstruct(c, span, "")
	}
}

// usesWord notes a construct that is one word, for which the engine may have another.
func (p *parser) usesWord(c Construct, span text.RenderedSpan, other Construct, otherWord string) {
	switch {
	case !p.lacks(c):
	case other != c && p.lacks(other):
		p.refuseConstruct(c, span, "")
	default:
		p.refuseConstruct(c, span, p.inCaseOf(span, otherWord))
	}
}

func (p *parser) refuseConstruct(c Construct, span text.RenderedSpan, replacement string) {
	help := cmp.Or(p.grammar.Instead[c], constructs[c].instead)
	p.addRefusal(Error{Span: span, Message: p.grammar.Title + " does not accept " + constructs[c].what, Help: help, Replacement: replacement})
}

func (p *parser) addRefusal(refusal Error) {
	if !p.isGuessing() && len(p.tree.Refusals) < mostRefusals {
		p.tree.Refusals = append(p.tree.Refusals, refusal)
	}
}
