//go:build (controllers || containers) && linux

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// launcher is the name under which this program starts another one in a root folder.
const launcher = "sandbox-launcher"

// InRoot returns a command that runs a program with the folder root as its "/", much as a container does.
// It sees that folder's files, the system's libraries and devices, and no other program.
func InRoot(root, program string, args ...string) *exec.Cmd {
	return &exec.Cmd{
		Path:        "/proc/self/exe",
		Args:        append([]string{launcher, root, program}, args...),
		SysProcAttr: &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS},
	}
}

// Launch does the work of a command from InRoot, and then never returns. In any other process it does nothing.
// Call it first in TestMain.
func Launch() {
	if os.Args[0] != launcher {
		return
	}
	fmt.Fprintln(os.Stderr, launch(os.Args[1], os.Args[2], os.Args[3:]))
	os.Exit(128)
}

// launch mounts in a namespace that only this process has, so root looks empty of system files to everyone else.
func launch(root, program string, args []string) error {
	inside := "/bin/" + filepath.Base(program)
	if err := os.MkdirAll(filepath.Join(root, "bin"), 0o755); err != nil {
		return err
	}
	if _, err := os.Stat(root + inside); err != nil {
		if err := os.WriteFile(root+inside, nil, 0o755); err != nil {
			return err
		}
	}
	if err := bind(program, root+inside); err != nil {
		return err
	}
	for _, dir := range []string{"/lib", "/lib64", "/usr/lib", "/dev", "/proc"} {
		if _, err := os.Stat(dir); err != nil {
			continue
		}
		if err := os.MkdirAll(root+dir, 0o755); err != nil {
			return err
		}
		if err := bind(dir, root+dir); err != nil {
			return err
		}
	}
	if err := syscall.Chroot(root); err != nil {
		return err
	}
	if err := os.Chdir("/"); err != nil {
		return err
	}
	return syscall.Exec(inside, append([]string{inside}, args...), os.Environ())
}

func bind(source, target string) error {
	if err := syscall.Mount(source, target, "", syscall.MS_BIND|syscall.MS_REC, ""); err != nil {
		return fmt.Errorf("mount %s: %w", source, err)
	}
	return nil
}
