package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"runnel/analysis/sql/dialects"
)

// mayNameEngines are the folders that hold, list or measure the dialects and engines. A pattern covers what is below it.
var mayNameEngines = []string{
	"analysis/sql/dialect/*/", "analysis/sql/dialects/", "runner/engine/*/", "cmd/bench/", "vscode-extension/",
}

// TestNoComparisonWithNamedDialect keeps each engine's facts in its folder: code elsewhere asks for a fact, not for a name.
func TestNoComparisonWithNamedDialect(t *testing.T) {
	t.Parallel()
	repository, positions := os.DirFS("../.."), token.NewFileSet()
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (isUnder(name+"/", mayNameEngines) || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(repository, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, found := range comparedNames(file) {
			t.Errorf("%s: compares with a named dialect or engine", positions.Position(found.Pos()))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func isUnder(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches || strings.HasPrefix(name, pattern)
	})
}

func TestComparisonsAreFound(t *testing.T) {
	t.Parallel()
	const header = `package p; import pg "runnel/analysis/sql/dialect/postgres"; const lite = "sqlite"; func f() { `
	for code, want := range map[string]int{
		`_ = d == pg.Dialect`:                         1,
		`_ = pg.Dialect.Grammar != d.Grammar`:         1,
		`_ = d != dialects.Any`:                       1,
		`_ = d.Title == "BigQuery"`:                   1,
		`_ = name == lite`:                            1,
		`switch name { case "spark", "motherduck": }`: 2,
		`_ = map[*D]int{pg.Dialect: 1}`:               1,
		`_ = forms["trino"]`:                          1,
		`_ = slices.Contains([]*D{pg.Dialect}, d)`:    1,
		`_ = strings.EqualFold(name, "duckdb")`:       1,
		`_ = pg.Dialect.QuoteString(s) == s`:          0,
		`use(dialects.Any, "duckdb")`:                 0,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", header+code+"}", 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(comparedNames(file)); got != want {
			t.Errorf("%s: found %d, want %d", code, got, want)
		}
	}
}

// comparedNames finds where a file tests for a dialect or an engine: by pointer, by name or as a key.
func comparedNames(file *ast.File) []ast.Expr {
	names, found := engineNamesIn(file), []ast.Expr(nil)
	check := func(exprs ...ast.Expr) {
		for _, e := range exprs {
			if names.has(e) {
				found = append(found, e)
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			if node.Op == token.EQL || node.Op == token.NEQ {
				check(node.X, node.Y)
			}
		case *ast.CaseClause:
			check(node.List...)
		case *ast.KeyValueExpr:
			check(node.Key)
		case *ast.IndexExpr:
			check(node.Index)
		case *ast.CompositeLit:
			if _, isList := node.Type.(*ast.ArrayType); isList {
				check(node.Elts...)
			}
		case *ast.CallExpr:
			if function, isSelector := node.Fun.(*ast.SelectorExpr); isSelector && slices.Contains(comparers, function.Sel.Name) {
				check(node.Args...)
			}
		}
		return true
	})
	return found
}

var comparers = []string{"Contains", "Index", "EqualFold", "HasPrefix", "HasSuffix", "Compare"}

// engineNames are the ways in which one file can name a dialect or an engine.
type engineNames struct{ words, packages, variables []string }

func engineNamesIn(file *ast.File) *engineNames {
	names := &engineNames{}
	for _, d := range dialects.All {
		names.words = append(append(names.words, d.Name, strings.ToLower(d.Title)), d.OtherNames...)
	}
	for _, imported := range file.Imports {
		folder, _ := strconv.Unquote(imported.Path.Value)
		if path.Dir(folder) != "runnel/analysis/sql/dialect" {
			continue
		}
		if imported.Name != nil {
			folder = imported.Name.Name
		}
		names.packages = append(names.packages, path.Base(folder))
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if declared, isValue := node.(*ast.ValueSpec); isValue && len(declared.Values) == len(declared.Names) {
			for i, value := range declared.Values {
				if names.has(value) {
					names.variables = append(names.variables, declared.Names[i].Name)
				}
			}
		}
		return true
	})
	return names
}

func (n *engineNames) has(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.BasicLit:
		word, _ := strconv.Unquote(e.Value)
		return slices.Contains(n.words, strings.ToLower(word))
	case *ast.Ident:
		return slices.Contains(n.variables, e.Name)
	case *ast.SelectorExpr:
		if from, isPackage := e.X.(*ast.Ident); isPackage {
			return slices.Contains(n.packages, from.Name) || from.Name == "dialects" && e.Sel.Name == "Any"
		}
		return n.has(e.X)
	}
	return false
}
