package simulate

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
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
