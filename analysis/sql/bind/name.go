package bind

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode"

	"runnel/analysis/sql/syntax"
)

// name is a name with a hash that ignores letter case. The zero value matches nothing.
type name struct {
	text  string
	hash  uint32
	exact bool
}

func newName(text string, exact bool) name {
	if text == "" {
		return name{}
	}
	hash, isASCII := hashOf(text)
	if !isASCII {
		hash, _ = hashOf(strings.ToLower(text))
	}
	return name{text, hash, exact}
}

// hashOf takes eight bytes at a time, and sets in each the bit that makes an ASCII letter lower case.
func hashOf(text string) (hash uint32, isASCII bool) {
	const each, spread = 0x0101010101010101, 0x9e3779b97f4a7c15
	var sum, seen, last uint64
	for ; len(text) >= 8; text = text[8:] {
		eight := binary.LittleEndian.Uint64([]byte(text[:8]))
		sum, seen = bits.RotateLeft64((sum^(eight|0x20*each))*spread, 32), seen|eight
	}
	for i := range len(text) {
		last = last<<8 | uint64(text[i]|0x20)
	}
	return uint32((sum ^ last) * spread >> 32), (seen|last)&(0x80*each) == 0
}

func nameOf(id syntax.Ident) name { return newName(id.Name, id.Quoted) }

// alike reports whether two names differ in letter case at most.
func (n name) alike(other name) bool {
	return n.hash == other.hash && n.text != "" && (n.text == other.text || strings.EqualFold(n.text, other.text))
}

// same reports whether the engine takes two names for one.
func (b *binder) same(x, y name) bool {
	switch rule := b.Dialect.Case; {
	case !x.alike(y):
		return false
	case rule == syntax.Sensitive:
		return x.text == y.text
	case (rule == syntax.FoldLower || rule == syntax.FoldUpper) && (x.exact || y.exact):
		return b.Dialect.Key(x.text, x.exact) == b.Dialect.Key(y.text, y.exact)
	}
	return true
}

// sameTable is same for tables, where quotes are ignored: whether a project quotes its tables is a setting.
func (b *binder) sameTable(x, y name) bool {
	return x.alike(y) && (b.Dialect.Case != syntax.Sensitive || x.text == y.text)
}

// spell writes a column's name so that it finds that column.
func (b *binder) spell(n name) string {
	if n.exact && !b.same(n, name{n.text, n.hash, false}) {
		return b.Dialect.QuoteIdent(n.text)
	}
	return b.Dialect.Spell(n.text)
}

func isWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isWordRune(r) })
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// index finds the positions of a hash in a list that only grows.
type index struct {
	hashes []uint32
	// chains has the first and last position of each hash, and links leads from a position to the next.
	chains map[uint32][2]int32
	links  []int32
}

// longestScan is the length up to which a scan beats building a map.
const longestScan = 128

// next is the first position of hash after a position that holds it, or after -1. It is -1 at the end.
func (x *index) next(hash uint32, after int) int {
	if len(x.hashes) <= longestScan {
		for i := after + 1; i < len(x.hashes); i++ {
			if x.hashes[i] == hash {
				return i
			}
		}
		return -1
	}
	x.link()
	if after >= 0 {
		return int(x.links[after])
	}
	if chain, found := x.chains[hash]; found {
		return int(chain[0])
	}
	return -1
}

// hasRepeats reports whether some hash is listed twice. One bit of each spares most of them the search.
func (x *index) hasRepeats() bool {
	var seen [16]uint64
	for i, hash := range x.hashes {
		word, bit := &seen[hash/64%16], uint64(1)<<(hash%64)
		if *word&bit != 0 && x.next(hash, -1) < i {
			return true
		}
		*word |= bit
	}
	return false
}

func (x *index) link() {
	if x.chains == nil {
		x.chains = make(map[uint32][2]int32, len(x.hashes))
	}
	for i := int32(len(x.links)); int(i) < len(x.hashes); i++ {
		x.links = append(x.links, -1)
		chain, found := x.chains[x.hashes[i]]
		if found {
			x.links[chain[1]] = i
		} else {
			chain[0] = i
		}
		x.chains[x.hashes[i]] = [2]int32{chain[0], i}
	}
}

// wordSet holds keywords, to be found in any letter case with no allocation.
type wordSet[T any] map[uint32]word[T]

type word[T any] struct {
	name
	meaning T
}

func (w wordSet[T]) add(words string, meaning T) wordSet[T] {
	for text := range strings.FieldsSeq(words) {
		n := newName(text, false)
		w[n.hash] = word[T]{n, meaning}
	}
	return w
}

func (w wordSet[T]) find(n name) (meaning T, found bool) {
	entry := w[n.hash]
	return entry.meaning, entry.alike(n)
}

func (w wordSet[T]) has(n name) bool {
	_, found := w.find(n)
	return found
}

func words(list string) wordSet[struct{}] { return wordSet[struct{}]{}.add(list, struct{}{}) }
