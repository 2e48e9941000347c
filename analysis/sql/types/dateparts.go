package types

import "strings"

// DateParts are the words for parts of dates. All lists are in lower case, with white space between their words.
type DateParts struct {
	Takers []PartTakers
	// Units are those that a string such as '3 days' may have. With none, any is taken.
	Units string
	// Misfits are the parts that some functions take only with other types.
	Misfits []PartMisfit
}

// PartMisfit is the parts that some functions refuse for values of one kind, as a date has no hours.
type PartMisfit struct {
	Functions string
	Kind      Kind
	Parts     string
	// Instead says what to write.
	Instead string
}

// PartTakers are functions that take the same parts, at the same position among their arguments.
type PartTakers struct {
	Functions string
	Position  int
	// Arguments, if set, is the least number of arguments of the form that takes a part.
	Arguments int
	Parts     string
	// Doubted says that the engine may take another word in silence, or that its manual may not list all.
	Doubted bool
}

// TakersOf finds the entry of a function, by its name in any letter case, or returns nil.
func (p *DateParts) TakersOf(function string) *PartTakers {
	for i := range p.Takers {
		if HasWord(p.Takers[i].Functions, function) {
			return &p.Takers[i]
		}
	}
	return nil
}

// Takes reports whether a word, in any letter case, is one of the parts.
func (t *PartTakers) Takes(word string) bool { return HasWord(t.Parts, word) }

// lacksUnit reports whether a string is a number and a word that is no unit.
func (p *DateParts) lacksUnit(text string) bool {
	words := strings.Fields(text)
	if p.Units == "" || len(words) != 2 || !isNumber(words[0], false) || strings.ContainsFunc(words[1], isNoLetter) {
		return false
	}
	return !HasWord(p.Units, words[1])
}

func isNoLetter(r rune) bool { return r != '_' && (r < 'a' || r > 'z') }

// HasWord reports whether a list of lower-case words with white space between them has one, in any letter case.
func HasWord(list, word string) bool {
	word = strings.ToLower(word)
	for from := 0; word != ""; {
		at := strings.Index(list[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (start == 0 || list[start-1] <= ' ') && (end == len(list) || list[end] <= ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
	return false
}
