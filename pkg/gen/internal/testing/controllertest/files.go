//go:build (controllers || containers) && linux

package controllertest

import "path/filepath"

// File returns the path of one of the main cluster's files, such as "kubeconfig".
func (s *Suite) File(name string) string { return filepath.Join(s.dir, s.main.Name, name) }
