package simulate

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"
)

// The cure is written into the input as a user would, so this also shows that the project still generates with it.
func TestACureIsEnoughAndNoMoreThanEnough(t *testing.T) {
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		demand := map[time.Duration]int{}
		for minute := range 6 {
			demand[time.Duration(minute*5)*time.Minute] = minute * random.IntN(40)
		}
		input, fields := `fleets: game: autoscaler: buffer: {bufferSize: %s, minReplicas: %s, maxReplicas: %s}`,
			[]string{"bufferSize", "minReplicas", "maxReplicas"}
		if seed%2 == 1 {
			input = `fleets: game: autoscaler: counter: {key: "rooms", bufferSize: %s, minCapacity: %s, maxCapacity: %s}`
			fields = []string{"bufferSize", "minCapacity", "maxCapacity"}
		}
		values := map[string]string{fields[0]: "4", fields[1]: "4", fields[2]: "40"}
		run := func() Fleet {
			text := fmt.Sprintf(input, values[fields[0]], values[fields[1]], values[fields[2]])
			return replayed(t, text, rowsFor("eu", demand), Options{Match: 7 * time.Minute})["eu"]
		}
		cures := run().Cures
		if len(cures) == 0 {
			t.Fatalf("seed %d needs no cure, and so tests nothing", seed)
		}
		for _, cure := range cures {
			values[cure.Field] = cure.To
		}
		want(t, fmt.Sprint("waited with the cure of seed ", seed), run().Waited, 0)

		ceiling, _ := strconv.Atoi(values[fields[2]])
		if ceiling > 40 {
			values[fields[2]] = strconv.Itoa(ceiling - 1)
			want(t, fmt.Sprint("anyone waits under a lower ceiling for seed ", seed), run().Waited > 0, true)
		}
	}
}
