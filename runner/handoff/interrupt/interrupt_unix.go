//go:build unix

package interrupt

import "syscall"

func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// send signals the whole group, as a terminal does, since the program may be a wrapper script.
func send(pid int) error { return syscall.Kill(-pid, syscall.SIGINT) }
