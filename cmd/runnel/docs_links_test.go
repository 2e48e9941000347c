package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
)

func TestLinksLeadSomewhere(t *testing.T) {
	linked := map[string]bool{}
	for _, page := range manual(t) {
		for _, node := range page.nodes() {
			link := destinationOf(node)
			if link == "" || strings.Contains(link, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := page.path
			if file != "" {
				target = filepath.Join(filepath.Dir(page.path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is no file", page.path, link)
			} else if anchor != "" && !slices.Contains(readPage(t, target).anchors(), anchor) {
				t.Errorf("%s links to %s, which is no heading", page.path, link)
			}
			linked[target] = linked[target] || page.path == filepath.FromSlash("../../README.md")
		}
	}
	pages, _ := filepath.Glob(filepath.FromSlash("../../docs/*.md"))
	for _, path := range pages {
		if !linked[path] {
			t.Errorf("the README does not list %s", path)
		}
	}
}

func destinationOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Link:
		return string(node.Destination)
	case *ast.Image:
		return string(node.Destination)
	}
	return ""
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)

// anchors names the headings as GitHub does.
func (p page) anchors() (anchors []string) {
	for _, node := range p.nodes() {
		if node.Kind() == ast.KindHeading {
			title := notInAnchor.ReplaceAllString(strings.ToLower(string(node.Lines().Value(p.source))), "")
			anchors = append(anchors, strings.ReplaceAll(title, " ", "-"))
		}
	}
	return anchors
}

// TestNamedCommandsExist covers what can't be run as it stands, such as `runnel show MODEL` in a sentence.
func TestNamedCommandsExist(t *testing.T) {
	makefile, err := os.ReadFile("../../Makefile")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range manual(t) {
		for _, code := range page.code() {
			switch words := strings.Fields(code); {
			case len(words) < 2 || words[1] == "COMMAND":
			case words[0] == "runnel":
				expectCommand(t, page.path, words[1:])
			case words[0] == "make" && !strings.Contains(string(makefile), "\n"+words[1]+":"):
				t.Errorf("%s: the Makefile has no target for `%s`", page.path, code)
			}
		}
	}
}

// code lists a page's spans of code, and the lines of its fenced blocks.
func (p page) code() (code []string) {
	for _, node := range p.nodes() {
		if node.Kind() == ast.KindFencedCodeBlock {
			code = slices.AppendSeq(code, strings.Lines(string(node.Lines().Value(p.source))))
		} else if span, isText := node.(*ast.Text); isText && node.Parent().Kind() == ast.KindCodeSpan {
			code = append(code, string(span.Value(p.source)))
		}
	}
	return code
}

func TestHelpExamplesUseRealFlags(t *testing.T) {
	for _, cmd := range newRootCommand().Commands() {
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.Name())
		}
		for line := range strings.Lines(cmd.Example) {
			if _, example, isOurs := strings.Cut(line, "runnel "); isOurs {
				expectCommand(t, "the help of "+cmd.Name(), strings.Fields(example))
			}
		}
	}
}

// expectCommand checks the command's name and its long flags.
func expectCommand(t *testing.T, where string, words []string) {
	t.Helper()
	root := newRootCommand()
	root.InitDefaultCompletionCmd()
	cmd, _, err := root.Find(words)
	if err != nil || cmd == root {
		t.Errorf("%s: there is no command for `runnel %s`", where, strings.Join(words, " "))
		return
	}
	for _, word := range words {
		if word == "--" || word == "|" || word == "&&" {
			return
		}
		flag, isFlag := strings.CutPrefix(word, "--")
		if name, _, _ := strings.Cut(flag, "="); isFlag && name != "help" && cmd.Flag(name) == nil {
			t.Errorf("%s: `runnel %s` has no flag %s", where, cmd.Name(), word)
		}
	}
}
