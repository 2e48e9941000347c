package main

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/format"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/incremental"
)

var formatAll = flag.Bool("format", false, "format every SQL file in memory, packages too, and compare each model's tokens and the diagnostics")

func init() { modes = append(modes, compareFormatted) }

func compareFormatted(projects []listed) (bool, error) {
	if !*formatAll {
		return false, nil
	}
	var tokens, findings comparison
	for _, p := range projects {
		err := p.withOptions(func(options project.Options) error {
			before, after, err := beforeAndAfterFormatting(p.root, options)
			if err != nil {
				return err
			}
			was, is := codesByFile(before), codesByFile(after)
			for _, node := range before.Nodes() {
				if node.IsSQLModel() {
					tokens.add(slices.Equal(compactSQL(before, node), compactSQL(after, after.Node(node.ID))), node, "tokens")
					findings.add(slices.Equal(was[node.File()], is[node.File()]), node, "diagnostics")
				}
			}
			return nil
		})
		if err != nil {
			return true, fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	fmt.Printf("the same tokens: %d of %d models\nthe same diagnostics: %d\n", tokens.same, tokens.tried, findings.same)
	return true, nil
}

func beforeAndAfterFormatting(root string, options project.Options) (before, after *snapshot.Snapshot, err error) {
	workspace := incremental.Open(root, options, func(incremental.Update) {})
	defer workspace.Stop()
	if before, err = workspace.Snapshot(context.Background()); err != nil {
		return nil, nil, err
	}
	formatter, err := incremental.FormatterOf(before)
	if err != nil {
		return nil, nil, err
	}
	edits := map[string]string{}
	for file := range before.AllFiles() {
		if !incremental.IsSQLFile(file.Path) {
			continue
		}
		if formatted, err := format.Source(file.Content, formatter.Options()); err == nil {
			edits[file.Path] = formatted
		}
	}
	for path, formatted := range edits {
		workspace.Edit(path, formatted, 1)
	}
	after, err = workspace.Snapshot(context.Background())
	return before, after, err
}

// compactSQL has the tokens of each variant of a model.
func compactSQL(s *snapshot.Snapshot, node *snapshot.Node) (tokens []string) {
	if node == nil {
		return nil
	}
	for _, v := range compile.Inspect(context.Background(), s, node) {
		for token := range syntax.Lex(v.Output.SQL, v.Dialect.Grammar) {
			word := token.Span.In(v.Output.SQL)
			if token.Kind == syntax.TokenWord || token.Kind == syntax.TokenNumber || token.Kind == syntax.TokenHole {
				word = strings.ToLower(word)
			}
			if strings.Trim(word, ">") == "" {
				tokens = append(tokens, strings.Split(word, "")...) // Nested types end in >> or in > >.
			} else if token.Kind != syntax.TokenComment {
				tokens = append(tokens, word)
			}
		}
	}
	return tokens
}

func codesByFile(s *snapshot.Snapshot) map[string][]string {
	codes := map[string][]string{}
	for _, d := range lint.All(s) {
		codes[d.File] = append(codes[d.File], d.Severity.String()+string(d.Code))
	}
	for _, list := range codes {
		slices.Sort(list)
	}
	return codes
}
