package snapshot

import (
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/template/render"
)

// Inferred is the likely dialect of a project that names none, with the settings and macros that go with it.
type Inferred struct {
	project.Inference
	project *project.Project
	macros  *render.Macros
	// from are the project's own macros, of which macros were made.
	from *render.Macros
}

// SetInference records the dialect that the project's signs point to, or nil. It reports whether the adapter changed.
func (d *Draft) SetInference(inference *project.Inference) (changed bool) {
	old := d.Inferred
	switch {
	case inference == nil:
		d.Inferred = nil
		return old != nil
	case old != nil && old.Inference == *inference && old.from == d.Macros:
		return false
	}
	// Templates still see the target that builds use. Only dispatch, quotes and the names of types follow the guess.
	settings := *d.Project
	settings.Dialect, settings.Target.Adapter = inference.Dialect, inference.Adapter
	d.Inferred = &Inferred{Inference: *inference, project: &settings, macros: d.Macros.For(&settings), from: d.Macros}
	return old == nil || old.Adapter != inference.Adapter
}

// AsInferred is the snapshot as it would be for the inferred adapter. No SQL that is to run may come from it.
func (s *Snapshot) AsInferred() *Snapshot {
	if s.Inferred == nil {
		return s
	}
	view := *s
	view.Project, view.Macros = s.Inferred.project, s.Inferred.macros
	return &view
}

// IsAsInferred reports whether the snapshot is one that AsInferred made.
func (s *Snapshot) IsAsInferred() bool { return s.Inferred != nil && s.Project == s.Inferred.project }

// Dialect is the one that analysis reads the project's SQL in: an inferred one, or else the project's.
func (s *Snapshot) Dialect() *dialect.Dialect {
	if s.Inferred != nil {
		return s.Inferred.Dialect
	}
	return s.Project.Dialect
}

// UnreadAdapter is the adapter that the project is written for, if Runnel has no dialect for it. Otherwise it is "".
func (s *Snapshot) UnreadAdapter() string {
	if !s.Project.Dialect.IsUnion() || s.Project.Target.HasDialect() {
		return ""
	}
	return s.Project.Target.Adapter
}
