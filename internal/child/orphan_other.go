//go:build !linux

package child

import "syscall"

// dieWithParent has nothing to ask of this system: the child ends when its input closes.
func dieWithParent() *syscall.SysProcAttr { return nil }
