package simulate

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/araddon/dateparse"
)

// badValue is a cell or an argument that cannot be read, or that could mean two things.
type badValue struct{ message, remedy string }

func (b badValue) Error() string { return b.message }

func remedyOf(err error) string {
	bad, _ := errors.AsType[badValue](err)
	return bad.remedy
}

// parseTime reads a date and a time. One that names no zone is read in the given one.
func parseTime(text string, zone *time.Location) (at time.Time, hasZone bool, err error) {
	const remedy = "write times as 2030-06-01 18:00, or with a zone as 2030-06-01T18:00:00+02:00"
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if at, err := time.Parse(layout, strings.ToUpper(text)); err == nil {
			return at, true, nil
		}
	}
	inUTC, err := dateparse.ParseStrict(text)
	abbreviation, offset := inUTC.Zone()
	switch {
	case errors.Is(err, dateparse.ErrAmbiguousMMDD) && strings.ContainsAny(text, "/."):
		return at, false, badValue{fmt.Sprintf("in %q, the day or the month could come first", text), remedy}
	case err != nil, len(text) < len("2030-6-1"), inUTC.Year() < 1970:
		return at, false, badValue{fmt.Sprintf("%q is not a date and a time", text), remedy}
	case offset == 0 && !slices.Contains([]string{"", "UTC", "GMT"}, abbreviation) && strings.Contains(text, abbreviation):
		return at, false, badValue{fmt.Sprintf("%s is the name of more than one zone", abbreviation), remedy}
	}
	// A time has a zone of its own if reading it in another zone changes nothing.
	elsewhere, _ := dateparse.ParseIn(text, time.FixedZone("", 3600))
	if elsewhere.Equal(inUTC) {
		return inUTC, true, nil
	}
	at, err = dateparse.ParseIn(text, zone)
	return at, false, err
}

func parseLosses(options Options, d *demand) ([]Loss, error) {
	var losses []Loss
	for _, text := range options.Losses {
		region, when, found := strings.Cut(text, "@")
		if !found {
			return nil, fmt.Errorf("--lose %s: write REGION@TIME, such as eu-west@%s", text, d.start.Format(time.RFC3339))
		}
		at, _, err := parseTime(when, options.Zone)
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

// numberStyle is the decimal mark of a file: ".", ",", or "" where no number in it shows which.
type numberStyle string

var (
	// twoReadings matches a number such as 1.200, which is about one in some countries and over a thousand in others.
	twoReadings = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	// plainNumber matches a number once its decimal mark is a point and its other mark is a comma.
	plainNumber = regexp.MustCompile(`^\+?(\d+|\d{1,3}(,\d{3})+)?(\.\d*)?([eE][+-]?\d+)?$`)
)

// numberStyleOf finds the first number that can be read in only one way, and returns its decimal mark.
func numberStyleOf(rows []row) numberStyle {
	for _, r := range rows {
		last := strings.LastIndexAny(r.demand, ".,")
		if last < 0 || twoReadings.MatchString(r.demand) {
			continue
		}
		if mark := r.demand[last : last+1]; strings.Count(r.demand, mark) == 1 {
			return numberStyle(mark)
		}
	}
	return ""
}

func (mark numberStyle) parse(text string) (float64, error) {
	if mark == "" && twoReadings.MatchString(text) {
		return 0, badValue{fmt.Sprintf("%s could be thousands or a decimal fraction", text),
			"save the numbers without a thousands separator"}
	}
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r), r == '\'', r == '’': // These only ever group digits.
			return -1
		case mark == "," && r == ',':
			return '.'
		case mark == "," && r == '.':
			return ','
		}
		return r
	}, text)
	value, err := strconv.ParseFloat(strings.ReplaceAll(plain, ",", ""), 64)
	switch {
	case err != nil || !plainNumber.MatchString(plain):
		return 0, badValue{fmt.Sprintf("the demand %q is not a number of 0 or more", text),
			`write a plain number, with no unit; in Grafana, turn "Formatted data" off`}
	case value > largestDemand:
		return 0, badValue{fmt.Sprintf("the demand %s is over the limit of %d", text, largestDemand),
			"demand is what is wanted at once in one region, and not a running total"}
	}
	return value, nil
}
