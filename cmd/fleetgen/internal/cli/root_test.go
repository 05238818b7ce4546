package cli

import (
	"bytes"
	"context"
	"io"
	"testing"
)

func TestAnInterruptStopsACommandThatIsWaiting(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	stdin, writer := io.Pipe()
	go func() {
		_, _ = writer.Write([]byte("# the command is now reading\n"))
		interrupt()
	}()
	var stderr bytes.Buffer
	if code := Run(ctx, []string{"validate", "-"}, stdin, io.Discard, &stderr); code != 2 ||
		stderr.String() != "fleetgen: interrupted\n" {
		t.Errorf("exit code %d, stderr %q", code, stderr.String())
	}
}
