package snapshot

import (
	"iter"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/text"
)

// checkReferences reports the references that found nothing.
func (s *Snapshot) checkReferences(node *Node) []diag.Diagnostic {
	var found []diag.Diagnostic
	edges := slices.Clip(node.Edges)
	for i := range node.LateReferences {
		late := &node.LateReferences[i]
		if s.Resolve(node.Resource, late) == nil {
			edges = append(edges, Edge{Reference: late})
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
		if optional && (len(namesakes) > 0 && !slices.ContainsFunc(namesakes, isConfiguredOn) || s.subjectIsGone(node)) {
			continue
		}
		d := s.describeMissing(edge.Reference, namesakes)
		if len(namesakes) == 0 && s.mayBeInMissingPackage(edge.Reference) {
			if len(d.Fixes) == 0 {
				continue
			}
			d = d.WithSeverity(diag.Warning).WithHelp("It could also belong to a package that is not installed.")
		}
		if s.targetIsGuessed() && slices.ContainsFunc(namesakes, s.mayBeOnForAnotherTarget) {
			d = d.WithSeverity(diag.Warning).WithHelp("No profile was found, and the project's real target may enable it. Add a profile to be sure.")
		}
		if optional {
			d.Severity = diag.Warning
		}
		found = append(found, d)
	}
	return found
}

// describeHidden is a warning, since the branch that holds the reference may never be taken.
func describeHidden(reference *project.Reference) diag.Diagnostic {
	return diag.Warningf(diag.HiddenRef, narrowed(reference.Location, reference.NameSpan), "The reference to '%s' is not seen when the graph is made", reference.Name).
		WithHelp("Add the line -- depends_on: {{ ref('" + reference.Name + "') }} outside the condition.")
}

// IsOptional reports whether the node is switched off, rather than wrong, when the reference finds nothing.
func (n *Node) IsOptional(reference *project.Reference) bool {
	return reference.Optional || n.Kind == project.Test
}

func isConfiguredOn(node *Node) bool { return node.Config().Enabled() }

func (s *Snapshot) targetIsGuessed() bool {
	return s.Project.Target.Implicit && s.Project.Options.Dialect == ""
}

func (s *Snapshot) mayBeOnForAnotherTarget(node *Node) bool {
	described := s.File(node.Properties.Location.File)
	return !isConfiguredOn(node) &&
		(node.Discovery.ReadTarget || s.Project.EnabledReadsTarget || described != nil && described.Declared.EnabledReadsTarget)
}

func (s *Snapshot) subjectIsGone(node *Node) bool {
	return node.Test != nil && node.Edges[0].Target == ""
}

func (s *Snapshot) mayBeInMissingPackage(reference *project.Reference) bool {
	return len(s.Project.MissingPackages) > 0 && reference.Kind.IsRelation() && s.Project.Package(reference.Package) == nil
}

var missingCodes = map[project.Kind]diag.Code{
	project.Source:    diag.UnknownSource,
	project.Cube:      diag.UnknownCube,
	project.Measure:   diag.UnknownMember,
	project.Dimension: diag.UnknownMember,
	project.Metric:    diag.UnknownMember,
	project.JobTarget: diag.UnknownTarget,
	project.Job:       diag.UnknownTarget,
}

func (s *Snapshot) describeMissing(reference *project.Reference, namesakes []*Node) diag.Diagnostic {
	code, listed := missingCodes[reference.Kind]
	if !listed {
		code = diag.UnknownRef
	}
	at := narrowed(reference.Location, reference.NameSpan)
	switch {
	case len(namesakes) > 0:
		return describeMismatch(code, at, reference, namesakes)
	case reference.Group != "":
		return s.describeMissingInGroup(code, reference)
	}
	return diag.Errorf(code, at, "Unknown %s '%s'", kindWord(reference.Kind), reference.Name).
		Suggest(reference.Name, reference.NameSpan, s.Names(reference.Kind))
}

// describeMismatch explains a name that exists, but not in the state, package or version that was asked for.
func describeMismatch(code diag.Code, at text.Location, reference *project.Reference, namesakes []*Node) diag.Diagnostic {
	subject := kindWord(namesakes[0].Kind) + " '" + reference.LookupName() + "'"
	answering := slices.IndexFunc(namesakes, func(n *Node) bool { return n.answers(reference) })
	switch {
	case answering >= 0:
		d := diag.Errorf(code, at, "The %s is disabled", subject).WithHelp("Its config sets enabled to false.")
		d.Related = []diag.Note{{Location: namesakes[answering].Location, Message: "declared here"}}
		return d
	case reference.Package != "" && !slices.ContainsFunc(namesakes, func(n *Node) bool { return n.Package.Name == reference.Package }):
		return diag.Errorf(code, at, "The %s is in package '%s', not in '%s'", subject, namesakes[0].Package.Name, reference.Package)
	case reference.Version == "":
		return diag.Errorf(code, at, "The latest version of the %s has no file", subject)
	}
	return diag.Errorf(code, at, "The %s has no version %s", subject, reference.Version)
}

func (s *Snapshot) describeMissingInGroup(code diag.Code, reference *project.Reference) diag.Diagnostic {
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
	return diag.Errorf(code, narrowed(reference.Location, reference.NameSpan), "Source '%s' has no table '%s'", reference.Group, reference.Name).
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

// maxLoopNames keeps the messages of a huge cycle, one for each of its members, from growing with its square.
const maxLoopNames = 200

func (s *Snapshot) checkCycles(node *Node) []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, loop := range node.Loops {
		start := slices.Index(loop, node.ID)
		var names []string
		for i := range min(len(loop), maxLoopNames) {
			if member := s.Node(loop[(start+i)%len(loop)]); member != nil {
				names = append(names, member.DisplayName())
			}
		}
		if len(loop) > maxLoopNames {
			names = append(names, "…")
		}
		path := strings.Join(append(names, node.DisplayName()), " → ")
		for _, edge := range node.Edges {
			if edge.Target == loop[(start+1)%len(loop)] && !edge.Unordered {
				found = append(found, diag.Errorf(diag.Cycle, narrowed(edge.Location, edge.NameSpan), "Cycle: %s", path).
					WithHelp("Remove one of the references that form it."))
			}
		}
	}
	return found
}

// checkNameTaken reports a name that two enabled resources of one package have.
func (s *Snapshot) checkNameTaken(node *Node) []diag.Diagnostic {
	if node.Test != nil || node.Kind == project.Operation {
		return nil
	}
	for _, other := range s.Named(node.Kind, node.LookupName()) {
		if other.ID != node.ID && other.Enabled && other.Test == nil && other.Kind.Namespace() == node.Kind.Namespace() && other.Package == node.Package && other.Version == node.Version &&
			(node.Kind != project.UnitTest || slices.Equal(node.FQN, other.FQN)) {
			d := diag.Errorf(diag.DuplicateName, node.Location, "The name '%s' is also that of the %s in %s", node.DisplayName(), kindWord(other.Kind), other.File())
			d.Related = []diag.Note{{Location: other.Location, Message: "also declared here"}}
			return []diag.Diagnostic{d.WithHelp("Rename or disable one of the two.")}
		}
	}
	return nil
}

// checkCursorInputs is P011: a cursor's window is read from the model's inputs, so it needs at least one.
func checkCursorInputs(node *Node) []diag.Diagnostic {
	config := node.Config()
	if node.Kind != project.Model || config.Materialized() != "incremental" || config.Own("cursor") == nil || len(node.Edges) > 0 ||
		hasEntries(config.Own("cursor_inputs")) || config.Own("microbatch_strategy") == "rolling_window" || diag.HasErrors(node.Discovery.Diagnostics) {
		return nil
	}
	return []diag.Diagnostic{diag.Errorf(diag.CursorWithoutInputs, node.ConfigPlace("cursor"),
		"Incremental model '%s' has a cursor, but reads no ref, source or seed and lists no cursor_inputs", node.Name).
		WithHelp("The cursor's window comes from the model's inputs. Read the table through ref or source instead of by its name.")}
}

func hasEntries(value any) bool {
	entries, isMap := value.(data.Map)
	return len(entries) > 0 || !isMap && len(data.List(value)) > 0
}
