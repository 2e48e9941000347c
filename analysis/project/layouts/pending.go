package layouts

import "runnel/analysis/project"

// All is replaced by the readers.
var All []project.Layout
