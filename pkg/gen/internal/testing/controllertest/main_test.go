//go:build controllers && linux

package controllertest

import (
	"os"
	"testing"
)

var suite Suite

func TestMain(m *testing.M) { os.Exit(suite.Run(m)) }
