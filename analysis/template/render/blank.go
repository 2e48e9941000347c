package render

import (
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/template/jinja"
)

// Blank implements jinja.BlankWatcher. Hooks and YAML are left alone, since dbt gives them other names at other times.
func (r *renderer) Blank(s *jinja.State, name string) {
	if r.pass == expanding || r.warehouse() != nil || r.source.Text != r.resource.Template.Text {
		return
	}
	d, place := named(s, diag.UndefinedVariable, name, "'%s' is not defined, so it is rendered as nothing", name)
	d = d.WithSeverity(diag.Warning)
	if _, isVar := r.resource.Package.Vars.Lookup(name); isVar {
		d.Help = "It is a var of the project: write var('" + name + "')."
		if place.Len() > 0 {
			d.Fixes = []diag.Fix{diag.ChangeTo(place, "var('"+name+"')")}
		}
	} else {
		d = d.Suggest(name, place, slices.Values(append(slices.Collect(s.Variables()), ContextNames()...)))
	}
	s.Report(d)
}
