package dialects

import (
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// anyRules refuse nothing, since SQLite does not. They give the types that most engines agree on.
const anyRules = `
scalars = bool numbers text 'text' date times timestamps uuid
[+ - * % choice union]
signed decimal double, signed decimal double -> wider
[/]
double ~ numbers -> double
[choice union]
date timestamps, date timestamps -> wider
text 'text', text 'text' -> text
[+]
date ~ integers -> date
timestamps interval ~ interval -> left
[-]
date, integers -> date
timestamps interval, interval -> left
[*]
interval ~ numbers -> interval
[negate]
numbers interval -> left
[||]
scalars, scalars -> text
unknown ~ text 'text' -> text?
[->>]
unknown json, integer text 'text' -> text
[member]
json variant -> left
[index]
json variant, integer 'text' -> left
`

func anyTypes(grammar *syntax.Grammar) *types.System {
	return &types.System{
		Grammar: grammar,
		AnyName: true,
		Nesting: types.StandardNesting,
		Literals: types.Literals{
			Integers: []types.Kind{types.Integer, types.BigInt}, Fraction: types.Decimal, Exponent: types.Double,
			Boolean: types.Bool, Bytes: types.Bytes,
		},
		Predicate: types.Of(types.Bool),
		Rules:     []string{anyRules},
	}
}
