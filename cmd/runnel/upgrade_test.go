package main

import (
	"archive/zip"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestWhatTheFirstReleaseWroteStillOpens runs a script on files that the first release left in a project.
func TestWhatTheFirstReleaseWroteStillOpens(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/upgrade",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
		Setup: func(env *testscript.Env) error {
			written, err := zip.OpenReader("testdata/upgrade/first_release.zip")
			if err != nil {
				return err
			}
			defer written.Close()
			return os.CopyFS(env.WorkDir, written)
		},
	})
}
