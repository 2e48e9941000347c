package render

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

func (r *renderer) unknownMacro(s *jinja.State, d diag.Diagnostic) jinja.Value {
	if r.project != nil && len(r.project.MissingPackages) > 0 {
		return &jinja.Unknown{Reason: "a package is not installed", Failed: true}
	}
	return report(s, d)
}

// unlessAdapterSupplies makes a warning of a missing macro, if the adapter is one whose own macros we don't know.
func (r *renderer) unlessAdapterSupplies(d diag.Diagnostic) diag.Diagnostic {
	if r.project.Target.HasDialect() {
		return d
	}
	return d.WithSeverity(diag.Warning).WithHelp("The adapter for " + r.project.Target.Adapter + " may supply it.")
}

// report records an error that leaves the rest of the render sound.
func report(s *jinja.State, d diag.Diagnostic) jinja.Value {
	s.Report(d)
	return &jinja.Unknown{Reason: d.Message, Failed: true}
}

// named makes an error about a name: at the name, if the root template spells it, and else at the call that led to it.
func named(s *jinja.State, code diag.Code, name, format string, args ...any) (diag.Diagnostic, text.Span) {
	at := s.Site()
	place, spelled := s.Place(name)
	if spelled {
		at.Span = place
	}
	return diag.Errorf(code, at, format, args...), place
}

// Missing implements jinja.Host.
func (r *renderer) Missing(c *jinja.Call, callee *jinja.Undefined) jinja.Value {
	pkg, inPackage := callee.Owner.(namespace)
	owner, _ := callee.Owner.(*jinja.Undefined)
	switch {
	case r.pass == expanding && !callee.IsAttr:
		d, place := named(c.State, diag.UnknownMacro, callee.Name, "'%s' can't be called in this file", callee.Name)
		return report(c.State, d.Suggest(callee.Name, place, slices.Values(ContextNames())))
	case isLacked(callee):
		return c.Forward(unsupported("the method '" + callee.Name + "' of a " + jinja.TypeName(callee.Owner)))
	case r.pass == expanding:
	case owner != nil && !owner.IsAttr:
		return r.missingPackage(c, owner, callee)
	case inPackage || !callee.IsAttr:
		written := strings.TrimPrefix(string(pkg)+"."+callee.Name, ".")
		d, place := named(c.State, diag.UnknownMacro, callee.Name, "Unknown macro '%s'", written)
		candidates := slices.Collect(r.macros.names(r.resource.Package, string(pkg)))
		if others := r.macros.Named(callee.Name); len(others) > 0 {
			d.Help = "It is in another package: write " + others[0].Package.Name + "." + callee.Name + "."
		} else if !inPackage {
			candidates = append(candidates, ContextNames()...)
		}
		suggested := d.Suggest(callee.Name, place, slices.Values(candidates))
		if hasNoClue := suggested.Message == d.Message && d.Help == ""; hasNoClue && (pkg == "" || pkg == "dbt") {
			suggested = r.unlessAdapterSupplies(d)
		}
		return r.unknownMacro(c.State, suggested)
	}
	return c.Fail("%s", callee.Describe())
}

// lackedMethods are those of Python's own types that the engine does not have.
var lackedMethods = strings.Fields(`format_map translate maketrans isprintable is_integer bit_length hex conjugate
	intersection_update difference_update symmetric_difference_update union intersection difference isdisjoint`)

// isLacked reports whether dbt may well have a method that Runnel does not.
func isLacked(method *jinja.Undefined) bool {
	switch method.Owner.(type) {
	case *relation, *column, *labelled, *match, pattern, *zone, span:
		return true
	case nil, *jinja.Undefined, namespace:
		return false
	}
	return slices.Contains(lackedMethods, method.Name)
}

func (r *renderer) missingPackage(c *jinja.Call, owner, callee *jinja.Undefined) jinja.Value {
	if jinja.IsMethod(callee.Name) && len(r.project.MissingPackages) == 0 && len(r.macros.Named(callee.Name)) == 0 {
		return c.Fail("%s", callee.Describe())
	}
	d, place := named(c.State, diag.UnknownMacro, owner.Name, "Unknown macro '%s.%s': there is no package '%[1]s'", owner.Name, callee.Name)
	packages := []string{"dbt", "adapter", "exceptions"}
	for _, pkg := range r.project.Packages {
		packages = append(packages, pkg.Name)
	}
	return r.unknownMacro(c.State, d.Suggest(owner.Name, place, slices.Values(packages)))
}
