package text

import (
	"strconv"
	"strings"
)

// A hole is a value that only the warehouse could give. It is written into rendered SQL as a word,
// so that it survives whatever a macro does to the string around it, a change of case included.
const (
	holePrefix = "__runnel_hole_"
	holeSuffix = "__"
)

// HoleWord is the word that stands for a render's hole with that index.
func HoleWord(index int) string { return holePrefix + strconv.Itoa(index) + holeSuffix }

// FindHole returns the index of the first hole written in s.
func FindHole(s string) (index int, found bool) {
	for {
		at := strings.Index(s, "__")
		if at < 0 || len(s)-at < len(holePrefix) {
			return 0, false
		}
		if strings.EqualFold(s[at:at+len(holePrefix)], holePrefix) {
			digits, _, closed := strings.Cut(s[at+len(holePrefix):], holeSuffix)
			if index, err := strconv.Atoi(digits); closed && err == nil && index >= 0 {
				return index, true
			}
		}
		s = s[at+1:]
	}
}
