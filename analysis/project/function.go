package project

import (
	"regexp"
	"strings"

	"runnel/analysis/text"
)

// Function is a SQL function that the project defines, or says that its warehouse has.
type Function struct {
	Name string
	// Params are as they are shown, and Returns is a type as it is written. Either may be empty, as may Description.
	Params               []string
	Returns, Description string
	Location             text.Location
}

// creation matches a statement that creates a function, up to the bracket after its name, which a template may write.
var creation = regexp.MustCompile(`^(?is)create\s+(?:(?:or|replace|alter|temp|temporary|secure|external|aggregate|table)\s+)*` +
	`(?:function|macro|aggregate)\s+(?:if\s+not\s+exists\s+)?((?:\{\{.*?\}\}|[\w$."\x60\[\]-])+)\s*(?:\(|as\s)`)

// CreatedFunctions finds the functions that a file's SQL creates: in a macro, a hook or a sql_header. It reads the text,
// since most of those templates run only in a build or by `run-operation`.
func CreatedFunctions(path, content string) []Function {
	const longestHead = 400
	var found []Function
	for _, spelling := range [...]string{"create", "CREATE", "Create"} {
		for start := 0; ; start += len(spelling) {
			skipped := strings.Index(content[start:], spelling)
			if skipped < 0 {
				break
			}
			start += skipped
			head := content[start:min(len(content), start+longestHead)]
			// Columns such as created_at are far more common, and the pattern is slow beside this test.
			if len(head) == len(spelling) || head[len(spelling)] > ' ' {
				continue
			}
			if match := creation.FindStringSubmatchIndex(head); match != nil {
				found = appendNamed(found, path, content, text.SpanOf(start+match[2], start+match[3]))
			}
		}
	}
	return found
}

// appendNamed adds the function whose qualified name is at a span, unless a template writes its last part.
func appendNamed(functions []Function, path, content string, qualified text.Span) []Function {
	written := strings.TrimRight(qualified.In(content), "\"`]")
	start := strings.LastIndexAny(written, ".\"`[}") + 1
	isWhole := start < len(written) && (start == 0 || written[start-1] != '}')
	if !isWhole {
		return functions
	}
	span := text.SpanOf(int(qualified.Start)+start, int(qualified.Start)+len(written))
	return append(functions, Function{Name: written[start:], Location: text.Location{File: path, Span: span}})
}
