package lsp

import (
	"fmt"
	"strings"

	"runnel/analysis/ide"
)

func (c *nodeCall) compiled() (any, error) {
	if compiled := c.compile(); compiled != nil {
		return compiled, nil
	}
	return nil, nil
}

func (c *nodeCall) compile() *Compiled {
	if !ide.HasSQL(c.node) {
		return nil
	}
	shown := c.view.Compile(c.node, c.Incremental)
	return &Compiled{Node: c.snapshot.PublicID(c.node), SQL: shown.SQL, Problem: shown.Problem, Variant: shown.Variant}
}

func (c *nodeCall) showCompiled() (any, error) {
	compiled := c.compile()
	if compiled == nil {
		return nil, fmt.Errorf("%s has no SQL", c.node.DisplayName())
	}
	var page strings.Builder
	for line := range strings.Lines(strings.TrimSpace(compiled.Variant + "\n" + compiled.Problem)) {
		page.WriteString("-- " + strings.TrimSpace(line) + "\n")
	}
	return compiled, c.show("compiled.sql", page.String()+strings.TrimSpace(compiled.SQL)+"\n")
}
