package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```(?:sh|console|yaml)\n(.*?)^ *```")
	// shownCommand matches a line of a shell session or of a workflow.
	shownCommand = regexp.MustCompile(`(?m)^ *(?:\$ |(?:- )?run: )?(?:(?:\./)?bin/)?((?:runnel|cd) .*)$`)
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
// A command must succeed, unless its line has the comment "# fails".
func TestDocumentedCommands(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	readmes, _ := filepath.Glob("../../README.md")
	dir := t.TempDir()
	for i, page := range append(append(pages, readmes...), "../../testdata/projects/library/README.md") {
		content, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		if script := scriptOf(string(content)); script != "" {
			if readsTables.MatchString(script) && filepath.Base(page) != "README.md" {
				script = "runnel build\n" + script
			}
			name := fmt.Sprintf("%d-%s.txtar", i, filepath.Base(page))
			if err := os.WriteFile(filepath.Join(dir, name), []byte(docsPrelude+script), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	runScripts(t, dir)
}

func TestHelpExamplesUseRealFlags(t *testing.T) {
	for _, cmd := range newRootCommand().Commands() {
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.Name())
		}
		for _, word := range strings.Fields(cmd.Example) {
			if name, isFlag := strings.CutPrefix(word, "--"); isFlag && cmd.Flag(name) == nil {
				t.Errorf("an example of %s has the unknown flag %s", cmd.Name(), word)
			}
		}
	}
}

func scriptOf(markdown string) string {
	var script strings.Builder
	for _, block := range fencedBlock.FindAllStringSubmatch(strings.ReplaceAll(markdown, "\\\n", ""), -1) {
		for _, match := range shownCommand.FindAllStringSubmatch(block[1], -1) {
			for command := range strings.SplitSeq(match[1], " && ") {
				script.WriteString(scriptLine(command) + "\n")
			}
		}
	}
	return script.String()
}

func scriptLine(command string) string {
	// A watch never ends by itself; TestWatch covers it.
	quoted := "'" + strings.NewReplacer("'", "''", " --watch", "").Replace(command) + "'"
	switch {
	case strings.HasPrefix(command, "cd "):
		return command
	case strings.Contains(command, "# fails"):
		return "status 1 sh -c " + quoted
	}
	return "exec sh -c " + quoted
}
