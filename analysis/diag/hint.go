package diag

import "iter"

// DidYouMean is the ending for a message about an unknown name: ". Did you mean 'x'?", or "" when nothing is near.
func DidYouMean(name string, candidates iter.Seq[string]) string {
	if closest, found := Closest(name, candidates); found {
		return ". Did you mean '" + closest + "'?"
	}
	return ""
}
