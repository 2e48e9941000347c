// Package interrupt stops a child process as Ctrl-C would, so that it can cancel its queries before it ends.
package interrupt

import (
	"os/exec"
	"time"
)

// OnCancel has a command interrupted once when its context ends, and killed if it outlasts the grace.
// The command is kept from the terminal's own Ctrl-C, since a second one would cut its cleaning short.
func OnCancel(cmd *exec.Cmd, grace time.Duration) {
	cmd.SysProcAttr, cmd.WaitDelay = apart(), grace
	cmd.Cancel = func() error { return send(cmd.Process.Pid) }
}
