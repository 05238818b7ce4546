//go:build containers && linux

package containertest

import (
	"fmt"
	"net"
	"strconv"
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/testing/controllertest"
)

// join connects a player to a match, at the address and host port that Agones advertises.
func join(t *testing.T, match *controllertest.Match) net.Conn {
	t.Helper()
	status := match.Get().Status
	player, err := net.Dial("udp", net.JoinHostPort(status.Address, fmt.Sprint(status.Ports[0].Port)))
	must(t, err)
	t.Cleanup(func() { player.Close() })
	return player
}

// exchange sends one packet, once, and checks the answer. It waits long, so that only a lost packet fails.
func exchange(player net.Conn, message, want string) error {
	_ = player.SetDeadline(time.Now().Add(10 * time.Second))
	if _, err := player.Write([]byte(message)); err != nil {
		return err
	}
	answer := make([]byte, 100)
	size, err := player.Read(answer)
	if err == nil && string(answer[:size]) != want {
		err = fmt.Errorf("the game answered %q with %q, want %q", message, answer[:size], want)
	}
	return err
}

func mustAnswer(t *testing.T, match *controllertest.Match, message, want string) {
	t.Helper()
	must(t, exchange(join(t, match), message, want))
}

// play starts a match, and pings it until the test ends. One lost ping fails the test.
func play(t *testing.T, fleet controllertest.Fleet) *controllertest.Match {
	t.Helper()
	match := fleet.StartMatch()
	player, left := join(t, match), make(chan struct{})
	go func() {
		defer close(left)
		pings := 0
		for ; t.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
			pings++
			if err := exchange(player, strconv.Itoa(pings), strconv.Itoa(pings)); err != nil {
				t.Errorf("ping %d was lost: %v", pings, err)
				return
			}
		}
		t.Logf("%s answered all %d pings", match.Server, pings)
	}()
	t.Cleanup(func() { <-left })
	return match
}
