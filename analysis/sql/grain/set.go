package grain

import (
	"iter"
	"math/bits"
)

// term is a value that the rows of a select have: a column, an expression, or the identity of a table's row.
type term uint8

// maxTerms is the most that a select may have for its rows to be known.
const maxTerms = 256

// set is a set of terms.
type set [maxTerms / 64]uint64

func setOf(terms ...term) (s set) {
	for _, t := range terms {
		s.add(t)
	}
	return s
}

func (s *set) add(t term) { s[t/64] |= 1 << (t % 64) }

func (s set) has(t term) bool { return s[t/64]&(1<<(t%64)) != 0 }

func (s set) isEmpty() bool { return s[0]|s[1]|s[2]|s[3] == 0 }

func (s set) with(o set) set { return set{s[0] | o[0], s[1] | o[1], s[2] | o[2], s[3] | o[3]} }

func (s set) without(o set) set { return set{s[0] &^ o[0], s[1] &^ o[1], s[2] &^ o[2], s[3] &^ o[3]} }

func (s set) among(o set) set { return set{s[0] & o[0], s[1] & o[1], s[2] & o[2], s[3] & o[3]} }

func (s set) covers(o set) bool { return o[0]&^s[0]|o[1]&^s[1]|o[2]&^s[2]|o[3]&^s[3] == 0 }

func (s set) meets(o set) bool { return !s.among(o).isEmpty() }

func (s set) all() iter.Seq[term] {
	return func(yield func(term) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(term(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
