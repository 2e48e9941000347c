package lint

import (
	"iter"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

func init() {
	references := inEitherFile(checkReferences)
	references.EvenIfSwitchedOff = true
	register(references)
}

// checkReferences reports the references that found nothing.
func checkReferences(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
	var found []diag.Diagnostic
	edges := slices.Clip(node.Edges)
	for i := range node.LateReferences {
		late := &node.LateReferences[i]
		if s.Resolve(node.Resource, late) == nil {
			edges = append(edges, snapshot.Edge{Reference: late})
		} else if late.Kind == project.Model {
			found = append(found, describeHidden(late))
		}
	}
	for i, edge := range edges {
		// A test's subject that is gone is reported once, on the entry that holds the test.
		if edge.Target != "" || i == 0 && node.Test != nil {
			continue
		}
		if slices.Contains(s.Project.UpstreamProjects, edge.Package) {
			continue
		}
		optional := node.IsOptional(edge.Reference)
		namesakes := s.Named(edge.Kind, edge.LookupName())
		if optional && (len(namesakes) > 0 && !slices.ContainsFunc(namesakes, isConfiguredOn) || subjectIsGone(s, node)) {
			continue
		}
		d := describeMissing(s, edge.Reference, namesakes)
		if len(namesakes) == 0 && mayBeInMissingPackage(s, edge.Reference) {
			if len(d.Fixes) == 0 {
				continue
			}
			d = d.WithSeverity(diag.Warning).WithHelp("It could also belong to a package that is not installed.")
		}
		if len(namesakes) == 0 && mayBeUpstream(s, edge.Reference) {
			d = d.WithSeverity(diag.Warning).WithHelp("If it is a public model of another project, name that project first.")
		}
		if targetIsGuessed(s) && slices.ContainsFunc(namesakes, func(n *snapshot.Node) bool { return mayBeOnForAnotherTarget(s, n) }) {
			d = d.WithSeverity(diag.Warning).
				WithHelp("No profile was found, and the project's real target may enable it. Add a profile to be sure.")
		}
		if optional || edge.Unsure || node.Config().MayBeDisabled() {
			d.Severity = diag.Warning
		}
		found = append(found, d)
	}
	return found
}

// describeHidden is a warning, since the branch that holds the reference may never be taken.
func describeHidden(reference *project.Reference) diag.Diagnostic {
	return diag.Warningf(diag.HiddenRef, narrowed(reference.Location, reference.NameSpan),
		"The reference to '%s' is not seen when the graph is made", reference.Name).
		WithHelp("Add the line -- depends_on: {{ ref('" + reference.Name + "') }} outside the condition.")
}

func isConfiguredOn(node *snapshot.Node) bool { return node.Config().Enabled() }

func targetIsGuessed(s *snapshot.Snapshot) bool {
	return s.Project.Target.Implicit && s.Project.Options.Dialect == ""
}

func mayBeOnForAnotherTarget(s *snapshot.Snapshot, node *snapshot.Node) bool {
	described := s.File(node.Properties.Location.File)
	return !isConfiguredOn(node) &&
		(node.Discovery.ReadTarget || s.Project.EnabledReadsTarget || described != nil && described.Declared.EnabledReadsTarget)
}

func subjectIsGone(s *snapshot.Snapshot, node *snapshot.Node) bool {
	return node.Test != nil && node.Edges[0].Target == ""
}

func mayBeInMissingPackage(s *snapshot.Snapshot, reference *project.Reference) bool {
	return len(s.Project.MissingPackages) > 0 && reference.Kind.IsRelation() && s.Project.Package(reference.Package) == nil
}

// mayBeUpstream follows dbt, which looks for a name with no package in every project that it knows.
func mayBeUpstream(s *snapshot.Snapshot, reference *project.Reference) bool {
	return len(s.Project.UpstreamProjects) > 0 && reference.Kind == project.Model && reference.Package == ""
}

var missingCodes = map[project.Kind]diag.Code{
	project.Source:    diag.UnknownSource,
	project.Cube:      diag.UnknownCube,
	project.Measure:   diag.UnknownMember,
	project.Dimension: diag.UnknownMember,
	project.Entity:    diag.UnknownMember,
	project.Group:     diag.DbtRefuses,
	project.Metric:    diag.UnknownMember,
	project.JobTarget: diag.UnknownTarget,
	project.Job:       diag.UnknownTarget,
}

func describeMissing(s *snapshot.Snapshot, reference *project.Reference, namesakes []*snapshot.Node) diag.Diagnostic {
	code, listed := missingCodes[reference.Kind]
	if !listed {
		code = diag.UnknownRef
	}
	at := narrowed(reference.Location, reference.NameSpan)
	switch {
	case len(namesakes) > 0:
		return describeMismatch(code, at, reference, namesakes)
	case reference.Group != "":
		return describeMissingInGroup(s, code, reference)
	}
	return diag.Errorf(code, at, "Unknown %s '%s'", kindWord(reference.Kind), reference.Name).
		Suggest(reference.Name, reference.NameSpan, s.Names(reference.Kind))
}

// describeMismatch explains a name that exists, but not in the state, package or version that was asked for.
func describeMismatch(code diag.Code, at text.Location, reference *project.Reference, namesakes []*snapshot.Node) diag.Diagnostic {
	subject := kindWord(namesakes[0].Kind) + " '" + reference.LookupName() + "'"
	isInPackage := func(n *snapshot.Node) bool { return n.Package.Name == reference.Package }
	answering := slices.IndexFunc(namesakes, func(n *snapshot.Node) bool { return n.Answers(reference) })
	switch {
	case answering >= 0:
		d := diag.Errorf(code, at, "The %s is disabled", subject).WithHelp("Its config sets enabled to false.")
		d.Related = []diag.Note{{Location: namesakes[answering].Location, Message: "declared here"}}
		return d
	case reference.Package != "" && !slices.ContainsFunc(namesakes, isInPackage):
		return diag.Errorf(code, at, "The %s is in package '%s', not in '%s'", subject, namesakes[0].Package.Name, reference.Package)
	case reference.Version == "":
		return diag.Errorf(code, at, "The latest version of the %s has no file", subject)
	}
	return diag.Errorf(code, at, "The %s has no version %s", subject, reference.Version)
}

func describeMissingInGroup(s *snapshot.Snapshot, code diag.Code, reference *project.Reference) diag.Diagnostic {
	var groups, tables []string
	for lookup := range s.Names(reference.Kind) {
		if table, inGroup := strings.CutPrefix(lookup, reference.Group+"."); inGroup {
			tables = append(tables, table)
		} else {
			group, _, _ := strings.Cut(lookup, ".")
			groups = append(groups, group)
		}
	}
	if len(tables) == 0 {
		return diag.Errorf(code, narrowed(reference.Location, reference.GroupSpan), "Unknown source '%s'", reference.Group).
			Suggest(reference.Group, reference.GroupSpan, distinct(groups))
	}
	return diag.Errorf(code, narrowed(reference.Location, reference.NameSpan),
		"Source '%s' has no table '%s'", reference.Group, reference.Name).
		Suggest(reference.Name, reference.NameSpan, slices.Values(tables))
}

func distinct(names []string) iter.Seq[string] {
	slices.Sort(names)
	return slices.Values(slices.Compact(names))
}

func narrowed(at text.Location, to text.Span) text.Location {
	if to.Len() > 0 {
		at.Span = to
	}
	return at
}
