package lsp

import (
	"context"

	"runnel/analysis/lineage"
)

// MethodSearch answers with the lineage.Matches of the target's Argument in the project of its URI, or null.
const MethodSearch = "runnel/search"

func (c *nodeCall) lineage() (any, error) {
	if c.Column != "" {
		return lineage.Path(c.snapshot, c.node, c.Column), nil
	}
	return lineage.Around(c.snapshot, c.node, c.Depth), nil
}

func (s *server) search(ctx context.Context, target *Target) (any, error) {
	c, err := s.enter(ctx, target.URI, wholeProject)
	if c == nil {
		return nil, err
	}
	return lineage.Search(c.snapshot, target.Argument), nil
}
