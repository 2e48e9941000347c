package render

import "runnel/analysis/template/jinja"

// standIn returns a package's macro. In analysis, a few of dbt_utils' and dbt_date's get a stand-in (builtin/standins.sql)
// for when their result is unknown, which keeps columns and lineage that a hole would lose.
func (r *renderer) standIn(macro *Macro) jinja.Value {
	if pkg := macro.Package.Name; pkg != "dbt_utils" && pkg != "dbt_date" || r.pass != executing || r.Run != nil {
		return macro.Macro
	}
	replacement := builtinMacros()["_instead_of_"+macro.Name]
	if replacement == nil {
		return macro.Macro
	}
	return jinja.NewLenientFunc(func(c *jinja.Call) jinja.Value {
		result := c.Forward(macro.Macro)
		if unknown := c.UnknownIn(result); unknown != nil && !unknown.Failed && (unknown.HoldsAll || macro.Name == "get_powers_of_two") {
			if written := c.Forward(replacement.Macro); written != nil {
				return written
			}
		}
		return result
	})
}
