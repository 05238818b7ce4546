package simulate

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// parseLosses reads the values of --lose. A time is written as in the demand file, or as a duration from its start.
func parseLosses(texts []string, d *demand) ([]Loss, error) {
	var losses []Loss
	for _, text := range texts {
		region, when, found := strings.Cut(text, "@")
		if !found {
			return nil, fmt.Errorf("--lose %s: write REGION@TIME, such as eu-west@%s", text, d.start.Format(time.RFC3339))
		}
		at, _, err := d.times.parse(when)
		if after, notDuration := time.ParseDuration(when); notDuration == nil {
			at, err = d.start.Add(after), nil
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("--lose %s: %w; %s", text, err, remedyOf(err))
		case at.After(d.end):
			return nil, fmt.Errorf("--lose %s: the demand ends before that, at %s", text, d.end.Format(time.RFC3339))
		case slices.ContainsFunc(losses, func(l Loss) bool { return l.Region == region }):
			return nil, fmt.Errorf("--lose names %s twice", region)
		}
		losses = append(losses, Loss{region, at.UTC()})
	}
	return losses, nil
}
