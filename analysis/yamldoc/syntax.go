package yamldoc

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"runnel/analysis/diag"
	"runnel/analysis/text"
)

var (
	tooDeep        = fmt.Sprintf("The YAML nests deeper than the limit of %d levels", MaxDepth)
	tooManyAliases = fmt.Sprintf("The file's aliases stand for more than the limit of %d values", MaxAliasValues)
)

const (
	quoteJinja   = `Put quotes around a value that starts with Jinja: "{{ ... }}".`
	missingColon = "A key needs a colon, and a space after the colon."
	useSpaces    = "YAML is indented with spaces; replace the tab."
	alignEntries = "Check the indentation: the entries of one list or mapping start in the same column."
)

// explain turns the library's error into a diagnostic with a hint, and names the line that is most likely at fault.
func explain(path, content string, err error) (diag.Diagnostic, text.Span) {
	failure := &yaml.LoadError{Message: err.Error()}
	errors.As(err, &failure)
	lines := text.NewLines(content)
	offset, message, help := blame(lines, failure)
	line := lines.Line(lines.Position(offset, text.Bytes).Line)
	at := text.Location{File: path, Span: text.SpanOf(offset, max(offset, int(line.End)))}
	if strings.Contains(failure.Message, "max depth") {
		return diag.Errorf(diag.LimitExceeded, at, "%s", tooDeep), line
	}
	return diag.Errorf(diag.YAMLSyntax, at, "%s", Capitalize(message)).WithHelp(cmp.Or(PasteHint(line.In(content)), help)), line
}

// PasteHint names what a line at fault has from being copied out of a page or a chat, or is "".
func PasteHint(line string) string {
	switch {
	case strings.Contains(line, "\u00a0"):
		return "This line has a no-break space, which looks like a space and is none; retype it."
	case strings.HasPrefix(line, "```"):
		return "Delete the lines of Markdown's code fence."
	}
	return ""
}

func blame(lines *text.Lines, failure *yaml.LoadError) (offset int, message, help string) {
	content, message := lines.Content(), failure.Message
	offset = offsetOf(content, failure.Mark)
	opening := offsetOf(content, failure.ContextMark)
	number := lines.Position(offset, text.Bytes).Line
	line := lines.Line(number)
	written := line.In(content)
	indent := len(written) - len(strings.TrimLeft(written, " \t"))
	switch {
	case failure.Stage == yaml.ReaderStage:
		return max(0, strings.IndexFunc(content, isForbidden)), message, "Remove the control character."
	case strings.Contains(written[:indent], "\t"):
		return int(line.Start), "a tab indents this line", useSpaces
	case strings.Contains(message, "expected ':'"):
		return opening, "missing colon after this key", missingColon
	case strings.Contains(message, "mapping values are not allowed"):
		return blameColon(lines, number, offset)
	case strings.Contains(message, "escape") || strings.Contains(message, "hexdecimal"):
		return offset, message, "In double quotes a backslash starts an escape; write it twice, or use single quotes."
	case strings.Contains(failure.ContextMsg, "quoted scalar"):
		return opening, "this quote is never closed", "Add the closing quote."
	case strings.Contains(written, ": {{") || strings.Contains(written, "- {{") || strings.Contains(written, ": {%"):
		return offset, message, quoteJinja
	case strings.Contains(failure.ContextMsg, "flow"):
		return opening, message, "Close this bracket, or put a comma between its entries."
	case strings.Contains(message, "cannot start any token"):
		return offset, message, "Put quotes around a value that starts with this character."
	case strings.Contains(message, "unknown anchor"):
		return offset, message, "An anchor (&name) must come before its alias. Put quotes around text that starts with '*'."
	case offset > int(line.Start)+indent:
		return offset, message, "Text can't follow a closing quote; put quotes around the whole value."
	}
	return offset, message, alignEntries
}

// blameColon tells apart the three slips that put a colon inside a plain value.
func blameColon(lines *text.Lines, number, colon int) (offset int, message, help string) {
	content := lines.Content()
	start := int(lines.Line(number).Start)
	if strings.Contains(content[start:colon], ": ") {
		return colon, "a colon inside a value that has no quotes", "Put quotes around the value."
	}
	for above := number - 1; above >= 0; above-- {
		line := lines.Line(above)
		written := strings.TrimLeft(line.In(content), " -")
		if written == "" || written[0] == '#' {
			continue
		}
		if !strings.Contains(written+" ", ": ") {
			return int(line.End) - len(written), "missing colon after this key", missingColon
		}
		break
	}
	return colon - len(strings.TrimLeft(content[start:colon], " ")), "this key is indented under a value", alignEntries
}

func offsetOf(content string, mark yaml.Mark) int {
	cursor := newCursor(content, 0)
	return cursor.seek(mark.Line, mark.Column)
}

func isForbidden(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }

// Capitalize makes a library's phrase start as our messages do.
func Capitalize(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	return string(unicode.ToUpper(first)) + phrase[size:]
}
