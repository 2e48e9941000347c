package main

import (
	"strings"
	"time"

	"github.com/google/uuid"

	"runnel/analysis/compile"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/runner/attempt"
	"runnel/runner/outcome"
)

// printInline prints the SQL of the template that --inline gives, and writes no file.
func (c *compileCommand) printInline(s *snapshot.Snapshot) error {
	if c.selected.narrows() {
		return usagef("give a selection or --inline, and not both")
	}
	node := compile.Inline(s, c.inline)
	if err := attempt.CheckCompiles(s, node); err != nil {
		return explainFailure(c.cmd, s, err)
	}
	run := &render.Run{Invocation: project.Invocation{Command: "compile", ID: uuid.NewString(), Started: time.Now()}}
	output := compile.SQL(c.cmd.Context(), s, node, compile.Request{Run: run})
	if found := outcome.ErrorsAmong(output.Diagnostics); len(found) > 0 {
		return explainFailure(c.cmd, s, outcome.FailureOf(found...))
	}
	if hole, isLeft := text.FindHole(output.SQL); isLeft && hole < len(output.Holes) {
		warnf(c.cmd, "a placeholder stands for what only the warehouse knows: %s", output.Holes[hole])
	}
	if c.format.isJSON() {
		return printJSON(c.cmd, map[string]string{"compiled": output.SQL})
	}
	return printText(c.cmd, strings.TrimSpace(output.SQL)+"\n")
}
