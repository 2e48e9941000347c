package render

import "runnel/analysis/template/jinja"

// approximated returns a package's macro. In analysis, a few of dbt_utils' and dbt_date's get an approximation
// (builtin/approximations.sql) for when their result is unknown, which keeps columns and lineage that a hole would lose.
func (r *renderer) approximated(macro *Macro) jinja.Value {
	pkg := macro.Package.Name
	if pkg != "dbt_utils" && pkg != "dbt_date" || r.pass != executing || r.Run != nil {
		return macro.Macro
	}
	approximation := builtinMacros()["_instead_of_"+macro.Name]
	if approximation == nil || r.isReplaced(macro) {
		return macro.Macro
	}
	return jinja.NewLenientFunc(func(c *jinja.Call) jinja.Value {
		outer := r.typesOnlyCast
		r.typesOnlyCast = true
		result := c.Forward(macro.Macro)
		r.typesOnlyCast = outer
		unknown := c.UnknownIn(result)
		switch {
		case unknown == nil || unknown.Failed:
			return result
		case macro.Name == "get_powers_of_two":
			// It decides how many rows there are, and nothing that analysis looks at.
			return c.Forward(approximation.Macro)
		case unknown.HoldsAll == nil || r.NoGuesses:
			return result
		}
		written := c.Forward(approximation.Macro)
		if written == nil {
			return result
		}
		r.guess(GuessedMacro)
		call := Approximation{Call: r.source.Locate(c.Site().Span)}
		if macro.Name == "star" && !c.Flag(1, "relation_alias", false) {
			call.StarOf = c.Str(c.Need(0, "from"))
		}
		r.out.Approximations = append(r.out.Approximations, call)
		return written
	})
}

// isReplaced reports whether dispatch leads to another package's version of a macro, which may do anything.
func (r *renderer) isReplaced(macro *Macro) bool {
	chosen := r.macros.Dispatch(r.resource.Package, macro.Package.Name, macro.Name)
	return chosen != nil && chosen.Package != macro.Package
}
