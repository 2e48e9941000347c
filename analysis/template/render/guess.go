package render

import (
	"runnel/analysis/sql/dialects"
	"runnel/analysis/template/jinja"
)

// Guesses are the ways in which a render took for granted what only the warehouse or a profile could tell.
// A guess keeps the columns and lineage that a hole would lose. What is certain comes from Request.NoGuesses.
type Guesses uint8

const (
	// GuessedSchema takes a relation to exist, to have a column that is asked for, or a column to have the type inferred.
	GuessedSchema Guesses = 1 << iota
	// GuessedFromCatalog takes a relation to have the columns that it had when it was last seen.
	GuessedFromCatalog
	// GuessedMacro writes an approximation in place of a macro's unknown result.
	GuessedMacro
	// GuessedTarget takes the embedded database for the target of a project that has no profile.
	GuessedTarget
)

// guess reports whether the render may guess, and notes that it did.
func (r *renderer) guess(kind Guesses) bool {
	if !r.NoGuesses {
		r.out.Guesses |= kind
	}
	return !r.NoGuesses
}

// unknownColumns stands for the columns of an open relation. The guess is that any name looked for is among them.
func (r *renderer) unknownColumns(reason string) *jinja.Unknown {
	return &jinja.Unknown{Reason: reason, HoldsAll: func() bool { return r.guess(GuessedSchema) }}
}

// doubtsTarget reports whether what the target says must count as unknown.
func (r *renderer) doubtsTarget() bool {
	hasNoProfile := r.project != nil && r.project.Target.Implicit && r.warehouse() == nil
	return hasNoProfile && !r.guess(GuessedTarget)
}

// doubtsAdapter is doubtsTarget for the target's type, which a user who names a dialect has given.
func (r *renderer) doubtsAdapter() bool {
	return (r.project.InfersDialect || r.project.Dialect.IsUnion()) && r.doubtsTarget()
}

func unknownTarget(key string) *jinja.Unknown {
	return &jinja.Unknown{Reason: "no profile gives target." + key}
}

// adapterVersion finds the project's or a package's version of a macro for some adapter in particular, or returns nil.
func (m *Macros) adapterVersion(name string) *Macro {
	for _, d := range dialects.All {
		for _, adapter := range d.Dbt.Adapters {
			if versions := m.Named(adapter.Name + "__" + name); len(versions) > 0 {
				return versions[0]
			}
		}
	}
	return nil
}

// trustsTypes reports whether a column's type may be taken as inferred. It is a guess, since the warehouse may spell
// it otherwise, and an unknown one is taken to pass no test: packages mostly ask only to choose among casts.
func (r *renderer) trustsTypes() bool {
	return r.warehouse() != nil || r.typesOnlyCast || r.guess(GuessedSchema)
}

// keepingReference lets a project's own ref or source guess freely. They pick a database by the target's name or by
// what exists, and wherever the table then lies, it is the one that was named.
func (r *renderer) keepingReference(macro *Macro) jinja.Value {
	if macro.Name != "ref" && macro.Name != "source" || r.Run != nil {
		return macro.Macro
	}
	return jinja.NewLenientFunc(func(c *jinja.Call) jinja.Value {
		noGuesses, guesses := r.NoGuesses, r.out.Guesses
		target, hadTarget := r.values["target"]
		delete(r.values, "target")
		r.NoGuesses = false
		result := c.Forward(macro.Macro)
		r.NoGuesses, r.out.Guesses = noGuesses, guesses
		delete(r.values, "target")
		if hadTarget {
			r.values["target"] = target
		}
		return result
	})
}
