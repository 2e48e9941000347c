package text

import (
	"iter"
	"regexp"
	"strconv"
)

var holeWord = regexp.MustCompile(`(?i)` + holePrefix + `(\d+)` + holeSuffix)

// Holes yields the place and the index of each hole written in s.
func Holes(s string) iter.Seq2[RenderedSpan, int] {
	return func(yield func(RenderedSpan, int) bool) {
		for _, at := range holeWord.FindAllStringSubmatchIndex(s, -1) {
			if index, err := strconv.Atoi(s[at[2]:at[3]]); err == nil && !yield(RenderedSpanOf(at[0], at[1]), index) {
				return
			}
		}
	}
}
