package functions

import (
	"strconv"
	"strings"

	"runnel/analysis/sql/types"
)

// pattern is a type as a table writes it. A parameter may have several, with | between them.
type pattern struct {
	form form
	// typ is for fixed and foreign. For a class it is the member that other types are converted to.
	typ   types.Type
	kinds kindSet
	// text is the pattern as written, without the quotes of a constant.
	text string
	// index is a variable's letter or an argument's position, from 0.
	index int
	// parts are an array's element, or a map's key and value.
	parts []pattern
}

type form uint8

const (
	// anything is `any`, or `?` for a result that isn't known.
	anything form = iota
	// fixed is a name in kindWords, and class one in classes.
	fixed
	class
	// foreign is a type that only the engine has, in capitals.
	foreign
	// variable is one capital. It stands for the type that all the arguments in its places have in common.
	variable
	// arrayOf is `T[]` and mapOf is `map<K,V>`.
	arrayOf
	mapOf

	// These are for parameters: `lambda`, `part` for a bare date part, `unit` for one as text, `word` for any other
	// bare word, and 'epoch' for just that string or word.
	lambda
	datePart
	dateUnit
	word
	constant

	// These are for results: `@1` is the type of the first argument, and `@1.element` that of its elements.
	argument
	elementOf
	// digitsOf is `decimal(p,s)`, where p and s are the first argument's digits, either may be a number instead,
	// and n for s is the lesser of s and the second argument.
	digitsOf
)

// kindSet has a bit for each types.Kind.
type kindSet uint64

func kindsFrom(first, last types.Kind) kindSet { return 1<<(last+1) - 1<<first }

func (s kindSet) has(kind types.Kind) bool { return s>>kind&1 != 0 }

var kindWords = map[string]types.Kind{
	"bool": types.Bool, "tinyint": types.TinyInt, "smallint": types.SmallInt, "int": types.Integer, "bigint": types.BigInt,
	"hugeint": types.HugeInt, "utinyint": types.UTinyInt, "usmallint": types.USmallInt, "uint": types.UInteger,
	"ubigint": types.UBigInt, "uhugeint": types.UHugeInt, "decimal": types.Decimal, "real": types.Real, "double": types.Double,
	"text": types.Text, "bytes": types.Bytes, "date": types.Date, "time": types.Time, "timetz": types.TimeTZ,
	"timestamp": types.Timestamp, "timestamptz": types.TimestampTZ, "interval": types.Interval, "uuid": types.UUID,
	"json": types.JSON, "variant": types.Variant, "array": types.Array, "map": types.Map, "struct": types.Struct,
}

var classes = map[string]pattern{
	"integer": {form: class, typ: types.Of(types.BigInt), kinds: kindsFrom(types.TinyInt, types.UHugeInt)},
	"number":  {form: class, typ: types.Of(types.Double), kinds: kindsFrom(types.TinyInt, types.Double)},
	"moment":  {form: class, typ: types.Of(types.Timestamp), kinds: 1<<types.Date | kindsFrom(types.Timestamp, types.TimestampTZ)},
}

var formWords = map[string]form{"any": anything, "?": anything, "lambda": lambda, "part": datePart, "unit": dateUnit, "word": word}

// parsePattern panics at a mistake, since the tables are part of the program.
func parsePattern(text string, system *types.System) pattern {
	p := classes[text]
	p.text = text
	kind, isKind := kindWords[text]
	wordForm, isWord := formWords[text]
	switch {
	case p.form == class:
	case isKind:
		p.form, p.typ, p.kinds = fixed, types.Of(kind), 1<<kind
	case isWord:
		p.form = wordForm
	case text[0] == '\'':
		p.form, p.text = constant, strings.Trim(text, "'")
	case strings.HasSuffix(text, "[]"):
		p.form, p.parts = arrayOf, []pattern{parsePattern(strings.TrimSuffix(text, "[]"), system)}
	case strings.HasPrefix(text, "map<"):
		key, value, _ := strings.Cut(text[len("map<"):len(text)-1], ",")
		p.form, p.parts = mapOf, []pattern{parsePattern(key, system), parsePattern(value, system)}
	case strings.HasPrefix(text, "decimal("):
		p.form = digitsOf
	case text[0] == '@' && strings.HasSuffix(text, ".element"):
		p.form, p.index = elementOf, int(text[1]-'1')
	case text[0] == '@':
		p.form, p.index = argument, int(text[1]-'1')
	case text != strings.ToUpper(text):
		panic("functions: a table names the unknown type " + strconv.Quote(text))
	case len(text) == 1:
		p.form, p.index = variable, int(text[0]-'A')
	default:
		p.form, p.typ = foreign, system.Parse(text)
	}
	return p
}

// spell writes the pattern for people, in the engine's names.
func (p *pattern) spell(system *types.System) string {
	switch p.form {
	case fixed:
		return p.typ.Spell(system)
	case foreign:
		if p.typ.Known() {
			return p.typ.Spell(system)
		}
	case class:
		return strings.Replace(p.text, "moment", "date or timestamp", 1)
	case arrayOf:
		return spellNested(system.Nesting.Array, types.Array, p.parts, system)
	case mapOf:
		return spellNested(system.Nesting.Map, types.Map, p.parts, system)
	case datePart, dateUnit:
		return "date part"
	case constant:
		return "'" + p.text + "'"
	case digitsOf:
		return types.Of(types.Decimal).Spell(system)
	case argument:
		return "type of argument " + strconv.Itoa(p.index+1)
	case elementOf:
		return "element of argument " + strconv.Itoa(p.index+1)
	case anything:
		return "any"
	}
	return p.text
}

func spellNested(format string, kind types.Kind, parts []pattern, system *types.System) string {
	if format == "" || parts[0].form >= argument {
		return types.Of(kind).Spell(system)
	}
	for i := range parts {
		format = strings.Replace(format, "%s", parts[i].spell(system), 1)
	}
	return format
}
