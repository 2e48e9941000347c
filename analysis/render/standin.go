package render

import (
	"runnel/analysis/jinja"
)

// standIn returns a package's macro. For those of dbt_utils that list a relation's columns, it returns one that
// writes a `*` in analysis when the columns are not all known, which keeps more lineage than a hole would.
func (r *renderer) standIn(macro *Macro) jinja.Value {
	if macro.Package.Name != "dbt_utils" {
		return macro.Macro
	}
	replacement := builtinMacros()["_open_"+macro.Name]
	if replacement == nil || r.pass != executing || r.Run != nil {
		return macro.Macro
	}
	return jinja.NewLenientFunc(func(c *jinja.Call) jinja.Value {
		result := c.Forward(macro.Macro)
		if unknown := c.UnknownIn(result); unknown != nil && unknown.HoldsAll {
			if written := c.Forward(replacement.Macro); written != nil {
				return written
			}
		}
		return result
	})
}
