package simulate

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const timeRemedy = "write times as 2030-06-01 18:00, or with a zone as 2030-06-01T18:00:00+02:00"

// These match text in upper case, whose words have one space between them.
var (
	// dateAndTime captures the date, the time of day, AM or PM, and the zone.
	dateAndTime = regexp.MustCompile(`^(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? )?` +
		`(\d+[-/.]\d+[-/.]\d+|\d+[- ][A-Z]+[- ]\d+|[A-Z]+ \d+,? \d+)` +
		`(?:(?:T|,? )(\d+(?::\d+)*)(?:[.,]\d{3,})? ?([AP]M\b)? ?(\D.*)?)?$`)
	// yearLast captures the two numbers that are a day and a month, in either order.
	yearLast = regexp.MustCompile(`^(\d\d?)[-/.](\d\d?)[-/.]\d{4}\b`)
	// offset captures the signed hours and the minutes. The zone's name may follow them.
	offset = regexp.MustCompile(`^(?:UTC|GMT)?([+-][01]?\d)(?::?([0-5]\d))?(?: [A-Z]+| \(.*\))?$`)
	// sinceEpoch captures the seconds of a Unix time, which may go on to milliseconds or less.
	sinceEpoch = regexp.MustCompile(`^(\d{10})(?:(?:\d{3})*|\.\d+)$`)
)

const dayFirst, monthFirst = "2 1 2006", "1 2 2006"

// timeStyle is how to read those times of a file that leave something unsaid.
type timeStyle struct {
	// zone is for times that name none.
	zone *time.Location
	// order is for dates such as 01/02/2030: dayFirst, monthFirst, or "" where no date in the file shows which.
	order string
}

// timeStyleOf takes the order of day and month from the first date that can be read in only one way.
func timeStyleOf(rows []row, zone *time.Location) timeStyle {
	for _, r := range rows {
		if order, _ := orderOf(r.time); order != "" {
			return timeStyle{zone, order}
		}
	}
	return timeStyle{zone: zone}
}

// orderOf returns the order that a date has to be in or, if it has none, whether the order changes its meaning.
func orderOf(date string) (order string, unclear bool) {
	numbers := yearLast.FindStringSubmatch(date)
	if numbers == nil {
		return "", false
	}
	first, _ := strconv.Atoi(numbers[1])
	second, _ := strconv.Atoi(numbers[2])
	switch {
	case first > 12:
		return dayFirst, false
	case second > 12:
		return monthFirst, false
	}
	return "", first != second
}

// parse reads a date and a time. It refuses any text that it does not understand to the end.
func (style timeStyle) parse(text string) (at time.Time, hasZone bool, err error) {
	if at, err := time.Parse(time.RFC3339, text); err == nil { // This is the usual form, and much quicker to read.
		return at, true, nil
	}
	if seconds := sinceEpoch.FindStringSubmatch(text); seconds != nil {
		number, err := strconv.ParseInt(seconds[1], 10, 64)
		return time.Unix(number, 0), true, err
	}
	notATime := func() error { return badValue{fmt.Sprintf("%q is not a date and a time", text), timeRemedy} }
	parts := dateAndTime.FindStringSubmatch(strings.Join(strings.Fields(strings.ToUpper(text)), " "))
	if parts == nil {
		return at, false, notATime()
	}
	date, clock, halfOfDay, zoneName := parts[1], parts[2], parts[3], parts[4]
	order, unclear := orderOf(date)
	if unclear && style.order == "" {
		return at, false, badValue{fmt.Sprintf("in %q, the day or the month could come first", text), timeRemedy}
	}
	zone, err := style.zoneNamed(zoneName)
	if err != nil {
		return at, false, err
	}
	clockLayout := strings.Join([]string{"15", "04", "05"}[:min(strings.Count(clock, ":")+1, 3)], ":")
	if halfOfDay != "" {
		clockLayout = strings.Replace(clockLayout, "15", "3", 1) + "PM"
	}
	words := strings.FieldsFunc(date, func(r rune) bool { return strings.ContainsRune("-/., ", r) })
	plain := strings.Join(append(words, cmp.Or(clock, "0")+halfOfDay), " ")
	for _, dateLayout := range []string{
		"2006 1 2", cmp.Or(style.order, order, dayFirst), "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006",
	} {
		if at, err := time.ParseInLocation(dateLayout+" "+clockLayout, plain, zone); err == nil {
			return at, zoneName != "", nil
		}
	}
	return at, false, notATime()
}

// zoneNamed takes only UTC and offsets. An abbreviation such as CST stands for several zones.
func (style timeStyle) zoneNamed(name string) (*time.Location, error) {
	switch name {
	case "":
		return style.zone, nil
	case "Z", "UTC", "GMT":
		return time.UTC, nil
	}
	parts := offset.FindStringSubmatch(name)
	if parts == nil {
		return nil, badValue{fmt.Sprintf("the zone %q is neither UTC nor an offset", name),
			"write an offset such as +02:00, or leave the zone out and give --time-zone"}
	}
	east, err := time.ParseDuration(parts[1] + "h" + cmp.Or(parts[2], "0") + "m")
	return time.FixedZone("", int(east.Seconds())), err
}
