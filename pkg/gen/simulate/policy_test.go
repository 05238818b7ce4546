package simulate

import "testing"

func TestSizeIsWhatAgonesAsksFor(t *testing.T) {
	fixed := func(a amount) *setting { return &setting{given: a, value: a} }
	ten, quarter := amount{number: 10}, amount{25, true}
	for name, c := range map[string]struct {
		kind                     policyKind
		buffer                   amount
		floor, ceiling           int
		idle, allocated, playing int
		want                     int
	}{
		"a buffer is added to the Allocated servers":    {serverBuffer, ten, 0, 100, 3, 7, 7, 17},
		"a percentage is a share of the whole":          {serverBuffer, quarter, 1, 100, 0, 10, 10, 14},
		"the minimum holds":                             {serverBuffer, ten, 30, 100, 0, 7, 7, 30},
		"the maximum holds":                             {serverBuffer, ten, 0, 12, 0, 7, 7, 12},
		"a counter adds whole servers":                  {capacityBuffer, ten, 0, 100, 1, 2, 7, 5},
		"a counter stays under its maximum":             {capacityBuffer, ten, 0, 18, 1, 2, 7, 4},
		"a counter first rises only to its minimum":     {capacityBuffer, ten, 14, 100, 0, 3, 12, 4},
		"a counter removes servers down to its buffer":  {capacityBuffer, ten, 0, 100, 8, 2, 7, 5},
		"a counter removes servers down to its minimum": {capacityBuffer, ten, 30, 100, 8, 2, 7, 8},
		"a counter removes no Allocated server":         {capacityBuffer, ten, 0, 100, 1, 9, 9, 9},
		"a lowered maximum removes idle servers":        {capacityBuffer, ten, 0, 12, 2, 4, 16, 4},
		"a percentage of an unused counter is one":      {capacityBuffer, quarter, 4, 100, 5, 0, 0, 1},
		"a percentage of a counter":                     {capacityBuffer, quarter, 4, 100, 0, 6, 24, 8},
	} {
		p := policy{
			kind: c.kind, buffer: fixed(c.buffer), floor: fixed(amount{number: c.floor}),
			ceiling: fixed(amount{number: c.ceiling}),
		}
		servers := pool{poolSpec: &poolSpec{capacity: 4}, slots: 4, ready: c.idle, allocated: c.allocated, playing: c.playing}
		want(t, name, p.size(&servers), c.want)
	}
}
