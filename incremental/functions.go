package incremental

import "runnel/analysis/project"

// changeFunctions takes in the SQL functions of some files. If that changes what a call gives, every node is stale.
func (c *compiler) changeFunctions(byFile map[string][]project.Function) {
	if len(byFile) > 0 && c.draft.SetFunctions(byFile) {
		c.markAllStale()
	}
}
