package fingerprint

import "strings"

// Flaw is why a table does not hold the rows that its own target's data would give it. Such a table is always stale.
type Flaw string

// The flaws.
const (
	Emptied  Flaw = "empty"
	Deferred Flaw = "deferred"
	Cloned   Flaw = "cloned"
)

// Mark gives a Sum.All that matches none.
func (f Flaw) Mark(sum string) string { return string(f) + ":" + sum }

// FlawOf finds the mark of a recorded sum, or gives "".
func FlawOf(recorded string) Flaw {
	if flaw, _, isMarked := strings.Cut(recorded, ":"); isMarked {
		return Flaw(flaw)
	}
	return ""
}

// Reason says why a table whose recorded sum does not match is stale.
func (f Flaw) Reason() string {
	switch f {
	case Emptied:
		return "it was built with --empty"
	case Deferred:
		return "it was built from the tables of another target"
	case Cloned:
		return "it is a clone from another target"
	}
	return "it changed since it was built"
}
