package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// tick is the unit of CPU time in /proc, on every architecture that Go runs on.
const tick = 10 * time.Millisecond

// usage is what a process and its descendants have used.
type usage struct {
	cpu    time.Duration // user and system, with that of children who have exited
	memory int64         // resident now, counting pages that they share once
	peak   int64         // the most that the first process ever had resident
}

func usageOf(pid int) (usage, error) {
	tree, err := processTree(pid)
	if err != nil {
		return usage{}, err
	}
	status, err := tree[0].NewStatus()
	if err != nil {
		return usage{}, err
	}
	u := usage{peak: int64(status.VmHWM)}
	for _, p := range tree {
		u.cpu += time.Duration(int(p.stat.UTime+p.stat.STime)+p.stat.CUTime+p.stat.CSTime) * tick
	}
	if len(tree) == 1 {
		u.memory = int64(status.VmRSS)
		return u, nil
	}
	for _, p := range tree {
		pages, err := p.ProcSMapsRollup()
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ESRCH) {
			return usage{}, err
		}
		u.memory += int64(pages.Pss)
	}
	return u, nil
}

type treeMember struct {
	procfs.Proc
	stat procfs.ProcStat
}

// processTree returns a process, followed by its descendants.
func processTree(pid int) ([]treeMember, error) {
	all, err := procfs.AllProcs()
	if err != nil {
		return nil, err
	}
	var tree []treeMember
	children := map[int][]treeMember{}
	for _, p := range all {
		switch stat, err := p.Stat(); {
		case err != nil: // it has just exited
		case p.PID == pid:
			tree = append(tree, treeMember{p, stat})
		default:
			children[stat.PPID] = append(children[stat.PPID], treeMember{p, stat})
		}
	}
	if len(tree) == 0 {
		return nil, fmt.Errorf("process %d has exited", pid)
	}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, children[tree[i].PID]...)
	}
	return tree, nil
}

// cost is the usage of each of a system's process trees, the server's own first.
type cost []usage

// costOf does some work, and returns the CPU that it took and the memory at its end.
func costOf(pids []int, work func() error) (cost, error) {
	c := make(cost, len(pids))
	for i, pid := range pids {
		var err error
		if c[i], err = usageOf(pid); err != nil {
			return nil, err
		}
	}
	if err := work(); err != nil {
		return nil, err
	}
	before := slices.Clone(c)
	for i, pid := range pids {
		var err error
		if c[i], err = usageOf(pid); err != nil {
			return nil, err
		}
		c[i].cpu -= before[i].cpu
	}
	return c, nil
}

// cpuPer divides the CPU of all the trees among so many operations.
func (c cost) cpuPer(operations int) time.Duration {
	var total time.Duration
	for _, u := range c {
		total += u.cpu
	}
	return total / time.Duration(max(1, operations))
}
