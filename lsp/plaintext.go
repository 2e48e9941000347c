package lsp

import (
	"regexp"
	"strings"

	"go.lsp.dev/protocol"
)

// markup gives Markdown in the format that an editor prefers. One that names none is taken to show Markdown.
func markup(markdown string, formats []protocol.MarkupKind) *protocol.MarkupContent {
	if len(formats) > 0 && formats[0] == protocol.MarkupKindPlainText {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: plainText(markdown)}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: markdown}
}

// markupPiece matches what analysis/ide writes: an escape, a link around code, code, bold text, or an entity.
var markupPiece = regexp.MustCompile("\\\\([[:punct:]])|\\[`([^`]+)`\\]\\(\\S*\\)|`{2,} (.+?) `{2,}|`([^`]+)`|\\*\\*(.+?)\\*\\*|&lt;|&#33;")

var entities = map[string]string{"&lt;": "<", "&#33;": "!"}

func plainText(markdown string) string {
	var lines []string
	fence := ""
	for line := range strings.SplitSeq(markdown, "\n") {
		switch {
		case fence == "" && strings.HasPrefix(line, "```"):
			fence = line[:len(line)-len(strings.TrimLeft(line, "`"))]
		case fence == "":
			lines = append(lines, markupPiece.ReplaceAllStringFunc(strings.TrimRight(line, " "), func(piece string) string {
				return entities[piece] + strings.Join(markupPiece.FindStringSubmatch(piece)[1:], "")
			}))
		case line == fence:
			fence = ""
		default:
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
