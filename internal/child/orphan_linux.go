package child

import "syscall"

// dieWithParent works even while the child is too busy to notice that its input has closed.
func dieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
