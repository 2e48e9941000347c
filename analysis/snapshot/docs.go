package snapshot

import "runnel/analysis/project"

// DocsNamed lists the docs blocks of a name, in any package.
func (s *Snapshot) DocsNamed(docName string) []*project.Doc { return s.docs.list(docName) }
