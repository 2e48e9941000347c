package lint

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

func init() { register(inEitherFile(checkSettings)) }

// checkSettings reports the values of config that a build can't follow. What only Runnel lacks is no fault of the project.
func checkSettings(s *snapshot.Snapshot, node *snapshot.Node) (found []diag.Diagnostic) {
	// An error in the template may have cut its config short.
	if !node.IsWritten() && node.Kind != project.Test || diag.HasErrors(node.Discovery.Diagnostics) {
		return nil
	}
	for _, problem := range settings.Of(s, node).Problems {
		readsNothing := problem.Key == "cursor_inputs" && len(node.Edges) == 0 // That is left to checkCursorInputs.
		if problem.Cause != settings.Invalid && problem.Cause != settings.Doubtful || readsNothing {
			continue
		}
		at := node.ConfigPlace(problem.Key)
		d := diag.Errorf(diag.BadValue, at, "%s", problem.Message)
		if problem.Cause == settings.Doubtful || targetIsGuessed(s) && node.Discovery.ReadTarget {
			d.Severity = diag.Warning
		}
		if problem.Written != "" {
			d = d.Suggest(problem.Written, wordIn(s, at, problem.Written), slices.Values(problem.Choices))
		}
		found = append(found, d)
	}
	return found
}

// wordIn is the place of a word's last use in a setting. It is empty if the word is not spelled there, or only inside longer ones.
func wordIn(s *snapshot.Snapshot, at text.Location, word string) text.Span {
	file := s.File(at.File)
	if file == nil || int(at.Span.End) > len(file.Content) {
		return text.Span{}
	}
	setting := at.Span.In(file.Content)
	isInWord := func(i int) bool { return 0 <= i && i < len(setting) && text.IsWordByte(setting[i]) }
	for offset := len(setting) - len(word); offset >= 0; offset-- {
		if strings.HasPrefix(setting[offset:], word) && !isInWord(offset-1) && !isInWord(offset+len(word)) {
			start := int(at.Span.Start) + offset
			return text.SpanOf(start, start+len(word))
		}
	}
	return text.Span{}
}
