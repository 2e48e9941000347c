package site

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// paragraph makes a table of a paragraph that has a row of dashes under a row of headings. goldmark's own extension
// for that compiles its patterns when the program starts, which would slow every command.
func (m *markup) paragraph(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	var lines [][]byte
	rule := 0
	for i := range node.Lines().Len() {
		segment := node.Lines().At(i)
		if lines = append(lines, segment.Value(source)); rule == 0 && isRule(lines[i]) {
			rule = i
		}
	}
	if rule == 0 {
		_, err := w.WriteString(map[bool]string{true: "<p>", false: "</p>\n"}[entering])
		return ast.WalkContinue, err
	}
	if !entering {
		return ast.WalkContinue, nil
	}
	_ = m.Convert(bytes.Join(lines[:rule-1], nil), w)
	_, _ = w.WriteString("<table>")
	m.row(w, "th", lines[rule-1])
	for _, line := range lines[rule+1:] {
		m.row(w, "td", line)
	}
	_, err := w.WriteString("</table>\n")
	return ast.WalkSkipChildren, err
}

func isRule(line []byte) bool {
	return len(bytes.Trim(line, "|-: \t\r\n")) == 0 && bytes.Contains(line, []byte("|")) && bytes.Contains(line, []byte("-"))
}

func (m *markup) row(w util.BufWriter, tag string, line []byte) {
	const escapedBar = "\x00"
	line = bytes.ReplaceAll(bytes.TrimSpace(line), []byte(`\|`), []byte(escapedBar))
	_, _ = w.WriteString("<tr>")
	for cell := range bytes.SplitSeq(bytes.TrimSuffix(bytes.TrimPrefix(line, []byte("|")), []byte("|")), []byte("|")) {
		_, _ = w.WriteString("<" + tag + ">")
		// The entity keeps a cell such as "-" or "1." from starting a block.
		_ = m.Convert(append([]byte("&#32;"), bytes.ReplaceAll(cell, []byte(escapedBar), []byte("|"))...), w)
		_, _ = w.WriteString("</" + tag + ">")
	}
	_, _ = w.WriteString("</tr>")
}
