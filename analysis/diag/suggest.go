package diag

import (
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"runnel/analysis/text"
)

// Closest returns the candidate that name most likely misspells. Ties go to the first in alphabetical order,
// so the answer does not depend on the order of candidates.
func Closest(name string, candidates iter.Seq[string]) (string, bool) {
	lower := strings.ToLower(name)
	letters := letterCounts(lower)
	best, bestDistance := "", min(max(len(name)/3, 2), len(name)-1, maxEdits)
	for candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > bestDistance {
			continue
		}
		candidateLower := strings.ToLower(candidate)
		if surplus(letters, candidateLower) > bestDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(lower, candidateLower)
		if distance < bestDistance || distance == bestDistance && (best == "" || candidate < best) {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

const maxEdits = 4

func letterCounts(name string) (counts [64]int16) {
	for _, r := range name {
		counts[r%64]++
	}
	return counts
}

// surplus is a lower bound of the edit distance that spares most of a large project's names the full comparison.
func surplus(counts [64]int16, candidate string) int {
	extra := 0
	for _, r := range candidate {
		if counts[r%64]--; counts[r%64] < 0 {
			extra++
		}
	}
	return extra
}

// Suggest adds "Did you mean 'x'?" when a candidate is near name, and a fix that writes it over nameSpan.
// Pass an empty span when the name is not written in the file, as when a macro made it.
func (d Diagnostic) Suggest(name string, nameSpan text.Span, candidates iter.Seq[string]) Diagnostic {
	closest, found := Closest(name, candidates)
	if !found {
		return d
	}
	d.Message = strings.TrimSuffix(d.Message, ".") + ". Did you mean '" + closest + "'?"
	if nameSpan.Len() > 0 {
		d.Fixes = append(slices.Clip(d.Fixes), ChangeTo(nameSpan, closest))
	}
	return d
}

// IsSlip reports whether a word is a known one with one letter added, dropped or changed, or with two swapped.
func IsSlip(word string, known iter.Seq[string]) bool {
	for candidate := range known {
		if len(candidate) < minSlipLength || max(len(word)-len(candidate), len(candidate)-len(word)) > 1 || word[0] != candidate[0] {
			continue
		}
		if DifferenceOf(word, candidate).IsSlip() {
			return true
		}
	}
	return false
}

// Difference is what is left of two words without the start and the end that they share.
type Difference struct {
	// Start is the length of the shared start.
	Start          int
	Written, Meant string
}

// DifferenceOf compares two words byte by byte.
func DifferenceOf(written, meant string) Difference {
	start := 0
	for start < len(written) && start < len(meant) && written[start] == meant[start] {
		start++
	}
	a, b := written[start:], meant[start:]
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return Difference{start, a, b}
}

// IsSlip reports whether it is at most one letter added, dropped or changed, or two that are swapped.
func (d Difference) IsSlip() bool {
	a, b := d.Written, d.Meant
	isSwap := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return isSwap || len(a) <= 1 && len(b) <= 1
}

// minSlipLength keeps short words, which are all near each other, from being taken for slips.
const minSlipLength = 5
