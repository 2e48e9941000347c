package interrupt

// Windows sends Ctrl-C to a console, and only from a process that is attached to it. So the child gets a hidden console
// of its own, and a second copy of this program attaches to that and sends it.

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

const (
	consoleVariable = "RUNNEL_INTERRUPT_CONSOLE_OF"
	// The flags of CreateProcess for a hidden console, and for none.
	createNoWindow  = 0x08000000
	detachedProcess = 0x00000008
)

func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{CreationFlags: createNoWindow} }

func send(pid int) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	sender := exec.Command(self)
	sender.Env = append(os.Environ(), consoleVariable+"="+strconv.Itoa(pid))
	sender.SysProcAttr = &syscall.SysProcAttr{CreationFlags: detachedProcess}
	_ = sender.Run() // It gets the Ctrl-C too, so its status says nothing.
	return nil
}

func init() {
	pid, err := strconv.Atoi(os.Getenv(consoleVariable))
	if err != nil {
		return
	}
	kernel := syscall.NewLazyDLL("kernel32.dll")
	if attached, _, _ := kernel.NewProc("AttachConsole").Call(uintptr(pid)); attached != 0 {
		_, _, _ = kernel.NewProc("GenerateConsoleCtrlEvent").Call(syscall.CTRL_C_EVENT, 0)
	}
	os.Exit(0)
}
