package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestLayouts runs each testdata/layouts/NAME.txtar in a copy of the sample project NAME.
func TestLayouts(t *testing.T) {
	for _, name := range []string{"olytix", "sqlbuild"} {
		testscript.Run(t, testscript.Params{
			Files:         []string{filepath.Join("testdata", "layouts", name+".txtar")},
			UpdateScripts: *update,
			Setup: func(env *testscript.Env) error {
				return os.CopyFS(env.WorkDir, os.DirFS(filepath.Join("..", "..", "testdata", "projects", name)))
			},
		})
	}
}

// TestExactness runs projects that dbt takes, and on which a guess once gave a false error.
func TestExactness(t *testing.T) { runScripts(t, filepath.Join("testdata", "exactness")) }
