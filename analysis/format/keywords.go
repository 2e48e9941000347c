package format

import (
	"slices"
	"strings"
	"sync"
)

// phrase is a keyword of one or more words.
type phrase struct {
	words []string
	text  string
	kind  kind
	power power
}

// phraseList has the phrases of one kind, with commas between them. A|B is a choice, [A|B] may be left out, and A+B is two words.
type phraseList struct {
	kind    kind
	power   power
	phrases string
}

var queryPhrases = newVocabulary([]phraseList{
	{clause, 0, `with [recursive], select [all|distinct], select as struct|value [all|distinct], select distinct|all as struct|value,
		from, delete from, lateral view [outer], prewhere, where, group|cluster|distribute|sort|order|partition by,
		having, qualify, window, limit, offset, fetch first|next, for update|share, for no key update, for key share,
		when, then, else, values, returning, rows, range, groups,
		[global] [natural|asof|any|all] [inner|cross|positional|semi|anti|paste] join, [left] array join,
		[global] [natural|asof|any|all] left|right|full [outer|semi|anti|any|all|asof] join, inner any|all|asof join`},
	{setOperator, 0, `union|intersect|except|minus [all|distinct],
		[inner|left|full] [outer] union|intersect|except [all|distinct] by name,
		[inner|left|full] [outer] union|intersect|except all|distinct [strict] corresponding [by]`},
	{caseStart, 0, `case`},
	{caseEnd, 0, `end`},
	{wordOperator, powerTight, `as, over, filter, within group, exclude, replace, using`},
	{wordOperator, powerOther, `interval, cube, rollup, grouping sets, tablesample, some, pivot, unpivot`},
	{wordOperator, powerComparison, `[not] between, [global] [not] in, [not] like|ilike [any|all], [not] rlike|regexp, [not] similar to,
		is [not] distinct from`},
	{wordOperator, powerPresence, `is [not], isnull, notnull, [not] exists`},
	{wordOperator, powerNot, `not`},
	{wordOperator, powerLoosest, `and, or, on`},
}...)

// vocabulary gives phrases by their first word, longest first.
type vocabulary func() map[string][]phrase

func newVocabulary(lists ...phraseList) vocabulary {
	return sync.OnceValue(func() map[string][]phrase {
		all := map[string][]phrase{}
		for _, list := range lists {
			for pattern := range strings.SplitSeq(list.phrases, ",") {
				for _, words := range expand(strings.Fields(pattern)) {
					all[words[0]] = append(all[words[0]], phrase{words, strings.Join(words, " "), list.kind, list.power})
				}
			}
		}
		for _, alike := range all {
			slices.SortStableFunc(alike, func(a, b phrase) int { return len(b.words) - len(a.words) })
		}
		return all
	})
}

func expand(pattern []string) (all [][]string) {
	if len(pattern) == 0 {
		return [][]string{nil}
	}
	for _, rest := range expand(pattern[1:]) {
		for word := range strings.SplitSeq(strings.Trim(pattern[0], "[]"), "|") {
			all = append(all, append(strings.Split(word, "+"), rest...))
		}
		if pattern[0][0] == '[' {
			all = append(all, rest)
		}
	}
	return all
}

// keywordAt finds the keyword that starts at a token, whose text in lower case is given.
func (d *document) keywordAt(i int, lower string, phrases vocabulary) *phrase {
	candidates := phrases()[lower]
	for c := range candidates {
		if p := &candidates[c]; d.spells(i, p.words) && d.actsAsKeyword(i, p) {
			return p
		}
	}
	return nil
}

func (d *document) spells(i int, words []string) bool {
	for n := 1; n < len(words); n++ {
		if !d.is(i+n, words[n]) || d.continuesComment(i+n) {
			return false
		}
	}
	return true
}

// actsAsKeyword tells a keyword from a function, a table or a part of a name that is spelled the same.
func (d *document) actsAsKeyword(i int, p *phrase) bool {
	next := i + len(p.words)
	if d.touches(next) && d.is(next, ".") {
		return false
	}
	isCall := d.is(next, "(") && d.touches(next)
	switch p.text {
	case "isnull", "offset", "like", "ilike", "rlike", "regexp":
		return !isCall
	case "filter", "exclude", "replace":
		return d.is(next, "(") && !isCall
	case "rows", "range", "groups":
		isBound := d.hasClass(next, classNumber) && (d.is(next+1, "preceding") || d.is(next+1, "following"))
		return isBound || d.is(next, "between") && !d.hasClass(next+1, classExpression) || d.is(next, "unbounded") || d.is(next, "current")
	}
	return true
}

// power is how loosely an operator binds. A line is broken at the loosest operators first.
type power uint8

const (
	notOperator power = iota
	powerTight
	powerProduct
	powerOther
	powerComparison
	powerPresence
	powerNot
	powerLoosest
)

func powerOf(symbol string) power {
	switch symbol {
	case "*", "/", "%", "%%", "^", "**":
		return powerProduct
	case "=", "==", "!=", "<>", "<", "<=", ">", ">=", "<=>", "~", "~*", "!~", "!~*":
		return powerComparison
	}
	return powerOther
}

// startsOtherLanguage reports whether a line starts as Python or YAML do, which macros sometimes write.
func (d *document) startsOtherLanguage(i int) bool {
	if i > 0 && d.tokens[i].newlines == 0 {
		return false
	}
	isKey := d.hasClass(i, classWord) && d.is(i+1, ":") && d.touches(i+1) && !d.touches(i+2)
	isItem := d.is(i, "-") && d.is(i+2, ":") && !d.touches(i+3)
	isCode := (d.is(i, "import") || d.is(i, "def") || d.is(i, "from") && d.is(i+2, "import")) && d.hasClass(i+1, classWord)
	return isKey || isItem || isCode
}
