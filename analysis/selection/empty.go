package selection

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// explainEmpty warns of a term that matched no enabled node.
func (e *evaluator) explainEmpty(t *term, matches predicate) {
	for node := range e.snapshot.All() {
		if !node.Enabled && matches(node) {
			e.warn(fmt.Sprintf("'%s' matches only disabled nodes", t.written))
			return
		}
	}
	candidates := map[string]bool{}
	for _, node := range e.nodes {
		if t.method == "fqn" && node.Kind == project.Source && (t.value == node.Group || t.value == node.Name || t.value == node.LookupName()) {
			e.misspelled(fmt.Sprintf("'%s' matches nothing. Did you mean 'source:%s'?", t.written, node.LookupName()))
			return
		}
		for _, word := range spellings(t.method, node) {
			candidates[word] = true
		}
	}
	message := fmt.Sprintf("'%s' matches nothing%s", t.written, diag.DidYouMean(t.value, maps.Keys(candidates)))
	// A tag or a pattern may rightly match nothing today. A name can't.
	if t.method == "fqn" && !hasWildcard(t.value) {
		e.misspelled(message)
	} else {
		e.warn(message)
	}
}

func (e *evaluator) misspelled(message string) {
	e.warn(message)
	e.misspelling = cmp.Or(e.misspelling, message)
}

// spellings are the values of a method that would match a node.
func spellings(method string, node *snapshot.Node) []string {
	switch {
	case wordsOf[method] != nil:
		return wordsOf[method](node)
	case method == "path":
		return []string{node.File(), path.Dir(node.File())}
	case method == "fqn" && node.Kind != project.Source:
		return append([]string{node.DisplayName(), strings.Join(node.FQN, ".")}, node.FQN[:min(2, len(node.FQN))]...)
	case method == string(node.Kind):
		return []string{node.LookupName(), node.Group}
	}
	return nil
}

func errNoColumn(t *term) error {
	return fmt.Errorf("'%s' names no column; write column:MODEL.COLUMN", t.written)
}
