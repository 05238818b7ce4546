//go:build (controllers || containers) && linux

package sandbox

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

//go:embed node.sh
var nodeScript string

// joinScript enters the cgroups that its first argument lists. A cgroup namespace must be made after that.
const joinScript = `for group in $1; do echo $$ >"$group/cgroup.procs"; done; shift
exec unshare --mount --mount-proc --propagation private --cgroup --ipc --uts "$@"`

// RunAsNode runs a command from Again so that it can start a real kubelet, as node.sh describes. The command gets a
// child of the caller's cgroup in each hierarchy, which is removed when the command ends or is interrupted.
func RunAsNode(cmd *exec.Cmd, dir string) (err error) {
	own, err := ownCgroups()
	if err != nil {
		return err
	}
	if os.Getuid() != 0 || own["memory"] == "" {
		return errors.New("a real node needs root, and a machine with cgroups v1")
	}
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE)
	var names, groups []string
	for name, parent := range own {
		group := filepath.Join(parent, filepath.Base(dir))
		if err := os.Mkdir(group, 0o755); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, removeCgroup(group)) }()
		if err := prepareCgroup(group); err != nil {
			return err
		}
		names, groups = append(names, name), append(groups, group)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd.Path, cmd.Args = "/bin/sh", slices.Concat([]string{
		"sh", "-ec", joinScript, "join", strings.Join(groups, " "),
		"sh", "-ec", nodeScript, "node.sh", dir, strings.Join(names, " "), self,
	}, cmd.Args[1:])
	cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasSuffix(strings.ToLower(name), "_proxy")
	})
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		<-interrupted
		_ = cmd.Process.Kill() // the end of a PID namespace's first process ends all the others
	}()
	return cmd.Wait()
}

// InNode returns an error unless this process was started by RunAsNode.
func InNode() error {
	if _, err := os.Stat("/run/fleetgen-node"); err != nil {
		return fmt.Errorf("a real kubelet runs only in the suite's own sandbox: %w", err)
	}
	return nil
}

// ownCgroups returns the folder of this process's cgroup in each v1 hierarchy, by the hierarchy's name.
func ownCgroups() (map[string]string, error) {
	text, err := os.ReadFile("/proc/self/cgroup")
	own := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.SplitN(strings.TrimSpace(line), ":", 3); fields[1] != "" {
			own[fields[1]] = filepath.Join("/sys/fs/cgroup", strings.TrimPrefix(fields[1], "name="), fields[2])
		}
	}
	return own, err
}

// prepareCgroup gives a new cgroup its parent's processors, without which no process can join it. On a busy machine
// the cgroup gets the processor time of ten sessions, which its daemons would have had outside it.
func prepareCgroup(group string) error {
	var errs []error
	for _, name := range []string{"cpuset.cpus", "cpuset.mems", "cpu.shares"} {
		value, err := os.ReadFile(filepath.Join(group, "..", name))
		if name == "cpu.shares" {
			value = []byte("10240")
		}
		if err == nil {
			errs = append(errs, os.WriteFile(filepath.Join(group, name), value, 0))
		}
	}
	return errors.Join(errs...)
}

// removeCgroup removes a cgroup that has no process left, and those below it, deepest first.
func removeCgroup(group string) error {
	var folders []string
	err := filepath.WalkDir(group, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			folders = append(folders, path)
		}
		return err
	})
	for _, folder := range slices.Backward(folders) {
		err = errors.Join(err, os.Remove(folder))
	}
	return err
}
