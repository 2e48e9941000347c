package incremental

import (
	"context"
	"slices"

	"runnel/analysis/project"
)

// changeDocs takes in one file's docs blocks. Their text bears on no diagnostic, so only a change of names reaches far.
func (c *compiler) changeDocs(before, after []*project.Doc) {
	renamed := !slices.EqualFunc(before, after, func(a, b *project.Doc) bool { return a.Name == b.Name })
	for _, doc := range slices.Concat(before, after) {
		// A block that is defined twice is reported with the place of the first.
		for _, namesake := range c.draft.DocsNamed(doc.Name) {
			c.touched[namesake.Location.File] = true
		}
		if renamed {
			c.renamedDocs[doc.Name] = true
		}
	}
}

// touchDocUsers marks the files whose descriptions use a block that came or went, or one that is missing, for which
// any name may be the suggestion. Like markMacroUsers, it is put off, and is left for later if ctx ends.
func (c *compiler) touchDocUsers(ctx context.Context) {
	if len(c.renamedDocs) == 0 {
		return
	}
	for node := range c.draft.All() {
		if ctx.Err() != nil {
			return
		}
		concerned := func(use project.DocUse) bool {
			return c.renamedDocs[use.Name] || c.draft.Doc(node.Package, use.Package, use.Name) == nil
		}
		inColumn := func(column project.Column) bool { return slices.ContainsFunc(column.Description.Docs, concerned) }
		if slices.ContainsFunc(node.Properties.Description.Docs, concerned) || slices.ContainsFunc(node.Properties.Columns, inColumn) {
			c.touch(node)
		}
	}
	c.renamedDocs = set[string]{}
}
