package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// page is a Markdown file that is written for people.
type page struct {
	path   string
	source []byte
	tree   ast.Node
}

func manual(t *testing.T) (pages []page) {
	for _, pattern := range []string{"*.md", "docs/*.md", "*/README.md", "testdata/*/README.md", "testdata/projects/*/README.md"} {
		paths, _ := filepath.Glob(filepath.Join("../..", pattern))
		for _, path := range paths {
			pages = append(pages, readPage(t, path))
		}
	}
	return pages
}

func readPage(t *testing.T, path string) page {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return page{path, source, goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))}
}

// nodes lists a page's nodes in order.
func (p page) nodes() (nodes []ast.Node) {
	_ = ast.Walk(p.tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			nodes = append(nodes, node)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}

var (
	// shownCommand matches a line of a shell session or of a workflow.
	shownCommand = regexp.MustCompile(`^ *(?:\$ |(?:- )?run: )?(?:(?:\./)?bin/)?((?:runnel|cd) .*)$`)
	shownModel   = regexp.MustCompile(`^-- (models/\S+\.sql)\n`)
	// readsTables picks the pages that take a built sample for granted.
	readsTables = regexp.MustCompile(`runnel (diff|query|show|test|catalog)`)
)

// docsPrelude makes the sample the working folder, with a history for --base.
const docsPrelude = `[!exec:git] skip
[!exec:sh] skip
runnel init sample
cd sample
exec sh -c 'git init -q && git add . && git commit -qm first && git commit -qm second --allow-empty && git update-ref refs/remotes/origin/main HEAD'
`

// TestDocumentedCommands runs the commands that each page shows, in order, against the sample project.
// docs/testing.md says how a page is read.
func TestDocumentedCommands(t *testing.T) {
	dir := t.TempDir()
	for i, page := range manual(t) {
		name := filepath.Base(page.path)
		script, files := scriptOf(t, page)
		if script == "" {
			continue
		}
		if own, err := os.ReadFile(filepath.Join("testdata", "docs", strings.TrimSuffix(name, ".md")+".txtar")); err == nil {
			setUp, ownFiles, _ := strings.Cut(string(own), "\n\n")
			script, files = setUp+"\n"+script, files+ownFiles
		} else if readsTables.MatchString(script) && name != "README.md" && name != "start.md" {
			script = "runnel build\n" + script
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d-%s.txtar", i, name)), []byte(docsPrelude+script+files), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	runScripts(t, dir)
}

// scriptOf turns a page's blocks into the commands and the files of a script.
func scriptOf(t *testing.T, p page) (script, files string) {
	cleanUp := ""
	for i, node := range p.nodes() {
		if node.Kind() != ast.KindFencedCodeBlock && node.Kind() != ast.KindCodeBlock {
			continue
		}
		block, language := string(node.Lines().Value(p.source)), ""
		if fenced, isFenced := node.(*ast.FencedCodeBlock); isFenced {
			language = string(fenced.Language(p.source))
		}
		if model := shownModel.FindStringSubmatch(block); model != nil {
			files += fmt.Sprintf("-- shown%d --\n%s", i, block)
			script += fmt.Sprintf("cp $WORK/shown%d %s\n", i, model[1])
			cleanUp += "rm " + model[1] + "\n"
			continue
		}
		for line := range strings.SplitSeq(strings.ReplaceAll(block, "\\\n", ""), "\n") {
			switch shown := shownCommand.FindStringSubmatch(line); {
			case shown != nil && language != "sh" && language != "console" && language != "yaml":
				t.Errorf("%s: put this in a sh block, so that it is run: %s", p.path, line)
			case shown != nil:
				for command := range strings.SplitSeq(shown[1], " && ") {
					script += scriptLine(command) + "\n"
				}
			case language == "console" && line != "":
				script += "stdout " + quoteForScript("(?m)^"+strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*")+"$") + "\n"
			}
		}
		script, cleanUp = script+cleanUp, ""
	}
	return script, files
}

func scriptLine(command string) string {
	// A watch never ends by itself; TestWatch covers it. A reader sees both streams as one.
	quoted := quoteForScript("exec 2>&1; " + strings.ReplaceAll(command, " --watch", ""))
	switch {
	case strings.HasPrefix(command, "cd "):
		return command
	case strings.Contains(command, "# fails"):
		return "status 1 sh -c " + quoted
	}
	return "exec sh -c " + quoted
}

func quoteForScript(word string) string { return "'" + strings.ReplaceAll(word, "'", "''") + "'" }
