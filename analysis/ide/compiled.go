package ide

import (
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// Compiled is a node's SQL, for a person to read.
type Compiled struct {
	// SQL has "<unknown 1>" and so on for what only a build could tell.
	SQL string
	// Problem gives the reason for each of those, or says why SQL is cut short. It may have several lines.
	Problem string
	// Variant says which side of is_incremental() is shown, if the model asks.
	Variant string
}

// HasSQL reports whether a node has a template or is a generic test.
func HasSQL(node *snapshot.Node) bool {
	return node.Template.Text != "" && !node.Python || node.Test != nil
}

func isIncremental(node *snapshot.Node) bool {
	return node.Kind == project.Model && node.Materialization() == project.AsIncremental
}

// Compile renders a node for a full build or, if it is incremental and that is asked for, for a later run.
func (v *View) Compile(node *snapshot.Node, incremental bool) Compiled {
	incremental = incremental && isIncremental(node)
	output := compile.SQL(v.ctx, v.Snapshot, node, compile.Request{Incremental: incremental})
	var compiled Compiled
	compiled.SQL, compiled.Problem = v.explainHoles(node, output)
	if output.Failed && len(output.Diagnostics) > 0 {
		compiled.Problem = output.Diagnostics[0].Message
	}
	if incremental {
		compiled.Variant = "This is a run that adds to the table: is_incremental() is true."
	} else if output.AskedIncremental && isIncremental(node) {
		compiled.Variant = "This is the first build, or a full refresh: is_incremental() is false."
	}
	return compiled
}

func (v *View) explainHoles(node *snapshot.Node, output *render.Output) (sql, legend string) {
	var reasons, lines []string
	var written strings.Builder
	done := 0
	for span, index := range text.Holes(output.SQL) {
		holes := output.Holes
		// Each ephemeral model that is written into the query numbers its own holes.
		if at, _ := output.Locate(span); at.File != node.File() && len(v.NodesIn(at.File)) > 0 {
			holes = compile.SQL(v.ctx, v.Snapshot, v.NodesIn(at.File)[0], compile.Request{}).Holes
		}
		reason := "only a build can tell"
		if index < len(holes) {
			reason = holes[index]
		}
		if !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
			lines = append(lines, fmt.Sprintf("<unknown %d> is not known yet: %s", len(reasons), reason))
		}
		fmt.Fprintf(&written, "%s<unknown %d>", output.SQL[done:span.Start], slices.Index(reasons, reason)+1)
		done = int(span.End)
	}
	return written.String() + output.SQL[done:], strings.Join(lines, "\n")
}
