package report

import (
	"fmt"
	"path"
	"strings"
)

// GitHub's runner undoes these escapes in a workflow command's message and in its properties.
var (
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub writes workflow commands that annotate a pull request. Dir is the project's folder in its repository.
func (c *Check) GitHub(dir string) string {
	var out strings.Builder
	for _, f := range c.Findings() {
		command := f.Severity
		if !f.isProblem() {
			command = "notice"
		}
		fmt.Fprintf(&out, "::%s file=%s,line=%d,endLine=%d", command, githubProperty.Replace(inRepository(dir, f.File)), f.Line, f.EndLine)
		// An annotation that spans lines can't have columns.
		if f.Line == f.EndLine {
			fmt.Fprintf(&out, ",col=%d,endColumn=%d", f.Column, f.EndColumn)
		}
		fmt.Fprintf(&out, ",title=%s::%s\n", f.Code, githubMessage.Replace(PrintableLines(f.withHelp())))
	}
	return out.String() + c.Summary.Text(Style{}) + "\n"
}

func (f Finding) isProblem() bool { return f.Severity == "error" || f.Severity == "warning" }

func (f Finding) withHelp() string { return strings.TrimSpace(f.Message + "\n" + f.Help) }

func inRepository(dir, file string) string {
	if path.IsAbs(file) {
		return file
	}
	return path.Join(dir, file)
}
