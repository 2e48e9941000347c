package snapshot

import "slices"

// Versions lists the enabled versions of a model, in order. One that has no versions is its own.
func (s *Snapshot) Versions(model *Node) []*Node {
	if model.Version == "" {
		return []*Node{model}
	}
	return slices.DeleteFunc(s.Named(model.Kind, model.Name), func(other *Node) bool {
		return other.Package != model.Package || !isConfiguredOn(other)
	})
}
