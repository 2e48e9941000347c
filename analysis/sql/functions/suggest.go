package functions

import (
	_ "embed"
	"slices"
	"strings"

	"runnel/analysis/diag"
)

// equivalents has a line for each job that engines name differently: `names | other names | advice`. Those before
// the first bar take the same arguments, and are in order of preference. The others do the job with other arguments.
//
//go:embed equivalents.txt
var equivalents string

// Equivalent is how to write a function of another engine.
type Equivalent struct {
	// Function does the same job here, and may be nil. SameArguments says that only the name has to change.
	Function      *Function
	SameArguments bool
	// Advice is for when there is no Function.
	Advice string
}

// Equivalent finds what stands here for a call of a function that the engine lacks.
func (t *Table) Equivalent(name string, call Call) Equivalent {
	var found Equivalent
	name = strings.ToLower(name)
	for line := range strings.Lines(equivalents) {
		if line[0] == '#' || !strings.Contains(line, name) {
			continue
		}
		first, rest, _ := strings.Cut(line, "|")
		second, advice, _ := strings.Cut(rest, "|")
		alike, others := strings.Fields(first), strings.Fields(second)
		if !slices.Contains(alike, name) && !slices.Contains(others, name) {
			continue
		}
		for i, other := range slices.Concat(alike, others) {
			f := t.Find(other)
			if f != nil && i < len(alike) && slices.Contains(alike, name) && f.Resolve(call).Fault == NoFault {
				return Equivalent{Function: f, SameArguments: true}
			}
			if found.Function == nil {
				found.Function = f
			}
		}
		found.Advice = strings.TrimSpace(advice)
	}
	return found
}

// Closest finds the function that a name probably misspells. isSlip says that the two differ by one slip of the hand.
func (t *Table) Closest(name string) (meant string, isSlip bool) {
	lower := strings.ToLower(name)
	best := 0
	for listed := range t.Names {
		likelihood := slipLikelihood(lower, listed)
		if likelihood > best {
			meant, best = listed, likelihood
		}
	}
	if best > 0 {
		return meant, true
	}
	// Among thousands of names, any short one is within two edits of some.
	const shortest = 6
	if len(name) >= shortest {
		meant, _ = diag.Closest(name, t.Names)
	}
	return meant, false
}

// slipLikelihood ranks the slips that turn a listed name into a written one, and is 0 if no single one does.
func slipLikelihood(written, listed string) int {
	if len(written) > len(listed)+1 || len(listed) > len(written)+1 {
		return 0
	}
	listed = strings.ToLower(listed)
	for written != "" && listed != "" && written[0] == listed[0] {
		written, listed = written[1:], listed[1:]
	}
	switch {
	case written == listed:
		return 5
	case len(written) == len(listed) && len(written) > 1 && written[2:] == listed[2:] && written[0] == listed[1] && written[1] == listed[0]:
		return 4 // two letters swapped
	case len(written) < len(listed) && written == listed[1:]:
		return 3 // one left out
	case len(written) > len(listed) && written[1:] == listed:
		return 2 // one too many
	case len(written) == len(listed) && written[1:] == listed[1:]:
		return 1 // a wrong one
	}
	return 0
}
