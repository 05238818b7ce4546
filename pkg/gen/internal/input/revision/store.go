package revision

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"fleetgen/pkg/gen/internal/tree"
)

// kept is how many revisions a record lists.
const kept = 10

// Record is what one region runs and has run. Commands replace a record, and never change one in place.
type Record struct {
	Version int   `json:"version"`
	Hold    *Hold `json:"hold,omitempty"`
	// Entries start with what the region runs now. No revision is listed twice.
	Entries []Entry `json:"revisions,omitempty"`
	Marks   []Mark  `json:"marks,omitempty"`
}

// Entry is one revision as one region runs it.
type Entry struct {
	Revision string `json:"revision"`
	// Builds are where the region differs from the revision: frozen workloads, its own registry, and former pins.
	Builds Builds `json:"builds,omitempty"`
	// Draining has the fleets that the revision lacks and the region ran before, each with the revision that it had.
	Draining map[string]string `json:"draining,omitempty"`
}

// Hold keeps a region as it is.
type Hold struct {
	Source *tree.Node `tree:"source"`
	Reason string     `json:"reason"`
	// Rollback is true if a rollback set the hold.
	Rollback bool `json:"rollback,omitempty"`
	// Revision and Templates are what the last command that named the region left it with.
	Revision  string            `json:"revision,omitempty"`
	Templates map[string]string `json:"templates,omitempty"`
}

// Mark withdraws a revision, and the builds that no good revision had at the time. With Again it reinstates them.
type Mark struct {
	Revision string   `json:"revision"`
	Builds   []string `json:"builds,omitempty"`
	Again    bool     `json:"again,omitempty"`
	// Number is on the same scale as a revision's. Of two marks for one revision or build, the later one counts.
	Number int `json:"number"`
}

// Store is a project's revisions and records.
type Store struct {
	// Records are by region.
	Records map[string]Record
	disk    *disk
	// added holds the revisions that a command has made.
	added map[string]*Revision
	// marks has the mark that counts for each revision and image.
	marks map[string]Mark
}

// Clone returns a store that a command may change.
func (s *Store) Clone() *Store {
	return &Store{Records: maps.Clone(s.Records), disk: s.disk, added: maps.Clone(s.added), marks: maps.Clone(s.marks)}
}

// Get returns a revision, or nil if the store has no readable one of that name.
func (s *Store) Get(name string) *Revision {
	if r := s.added[name]; r != nil {
		return r
	}
	r, _ := s.disk.revision(name)
	return r
}

// Current returns what a region runs. Its Revision is "" if the region follows the input. The receiver may be nil.
func (s *Store) Current(region string) Entry {
	if s == nil || len(s.Records[region].Entries) == 0 {
		return Entry{}
	}
	return s.Records[region].Entries[0]
}

// Started reports whether any region is on a revision.
func (s *Store) Started() bool {
	for _, record := range s.Records {
		if len(record.Entries) > 0 {
			return true
		}
	}
	return false
}

// All lists the readable revisions that some record names, the newest first.
func (s *Store) All() []*Revision {
	var all []*Revision
	for name := range s.inUse() {
		if r := s.Get(name); r != nil {
			all = append(all, r)
		}
	}
	slices.SortFunc(all, func(a, b *Revision) int { return cmp.Or(b.Number-a.Number, cmp.Compare(a.Name, b.Name)) })
	return all
}

func (s *Store) inUse() map[string]bool {
	names := map[string]bool{}
	for _, record := range s.Records {
		for _, entry := range record.Entries {
			names[entry.Revision] = true
			for _, name := range entry.Draining {
				names[name] = true
			}
		}
	}
	return names
}

// NextNumber is later than every revision and mark. It stands in for a clock, so that equal input gives equal files.
func (s *Store) NextNumber() int {
	number := 0
	for _, r := range s.All() {
		number = max(number, r.Number)
	}
	for _, mark := range s.marks {
		number = max(number, mark.Number)
	}
	return number + 1
}

// Add stores a revision. If the store has that content already, the later Number and the newer builds count.
func (s *Store) Add(r *Revision) {
	if old := s.Get(r.Name); old != nil {
		merged := *old
		merged.Number, merged.Builds = max(old.Number, r.Number), slices.Clone(old.Builds)
		for i, b := range r.Builds {
			if b.newerThan(old.Builds[i]) {
				merged.Builds[i] = b
			}
		}
		r = &merged
	}
	s.added[r.Name] = r
}

// Put makes an entry what a region runs.
func (s *Store) Put(region string, entry Entry) {
	record := s.Records[region]
	earlier := slices.DeleteFunc(slices.Clone(record.Entries), func(e Entry) bool { return e.Revision == entry.Revision })
	record.Entries = append([]Entry{entry}, earlier[:min(len(earlier), kept-1)]...)
	s.Records[region] = record
}

// SetHold sets a region's hold or, for nil, lifts it.
func (s *Store) SetHold(region string, hold *Hold) {
	record := s.Records[region]
	record.Hold = hold
	s.Records[region] = record
}

// AddMark writes a mark in a region's record. It counts for all regions.
func (s *Store) AddMark(region string, mark Mark) {
	record := s.Records[region]
	record.Marks = append(slices.Clip(record.Marks), mark)
	s.Records[region] = record
	s.count(mark)
}

func (s *Store) count(mark Mark) {
	for _, name := range append([]string{mark.Revision}, mark.Builds...) {
		// Two branches may use one number. The withdrawal then wins.
		if old, found := s.marks[name]; !found || mark.Number > old.Number || mark.Number == old.Number && !mark.Again {
			s.marks[name] = mark
		}
	}
}

// Withdrawn reports whether a revision or an image was rolled back, and not promoted again since.
func (s *Store) Withdrawn(name string) bool {
	mark, found := s.marks[name]
	return found && !mark.Again
}

// Good reports whether a revision can be read, is not withdrawn, and has no withdrawn build.
func (s *Store) Good(name string) bool {
	r := s.Get(name)
	return r != nil && !s.Withdrawn(name) &&
		(len(s.marks) == 0 || !slices.ContainsFunc(r.Builds, func(b Build) bool { return s.Withdrawn(b.Image) }))
}

// Previous returns the last good entry before the one that a region runs. Its Revision is "" if there is none.
func (s *Store) Previous(region string) Entry {
	for i, entry := range s.Records[region].Entries {
		if i > 0 && s.Good(entry.Revision) {
			return entry
		}
	}
	return Entry{}
}

// NewestBuilds returns each container's newest build, among each region's last good revision.
func (s *Store) NewestBuilds() Builds {
	names := map[string]bool{}
	for region := range s.Records {
		name := s.Current(region).Revision
		if !s.Good(name) {
			name = cmp.Or(s.Previous(region).Revision, name)
		}
		names[name] = true
	}
	var newest Builds
	for _, r := range slices.Backward(s.All()) {
		for _, b := range r.Builds {
			if old := newest.Find(b.Container); names[r.Name] && (old == nil || b.newerThan(*old)) {
				newest.Set(b)
			}
		}
	}
	return newest
}

// fit makes the records agree with the regions of the input. A region that has gone, or has revisions: false, runs no
// revision, though its marks stay. A region with no record takes the history of its wave.
func (s *Store) fit(input *tree.Node) {
	waves, present := map[string]int{}, map[string]bool{}
	for _, region := range input.Get("regions").Children() {
		setting := func(key string) string {
			return cmp.Or(region.Get(key), input.Get("environments", region.Str("environment"), key)).Str()
		}
		present[region.Key] = region.Str("state") != "absent"
		if present[region.Key] && setting("revisions") != "false" {
			waves[region.Key], _ = strconv.Atoi(setting("wave"))
		}
	}
	histories := map[int][]Entry{}
	for region, wave := range waves {
		if _, known := histories[wave]; !known && len(s.Records[region].Entries) == 0 {
			histories[wave] = s.historyOf(wave, waves)
		}
	}
	for region, record := range s.Records {
		if _, onRevisions := waves[region]; !onRevisions {
			record.Entries = nil
		}
		if !present[region] {
			record.Hold = nil
		}
		s.Records[region] = record
	}
	for region, wave := range waves {
		if record := s.Records[region]; len(record.Entries) == 0 && histories[wave] != nil {
			record.Entries = histories[wave]
			s.Records[region] = record
		}
	}
}

// historyOf returns the good revisions of a typical region of a wave: one that is not held, and runs what most of the
// wave runs. If no region of the wave has a record, the next later wave stands in, or else the last one.
func (s *Store) historyOf(wave int, waves map[string]int) []Entry {
	type place struct {
		wave     int
		revision string
	}
	count := map[place]int{}
	regions := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Records)), func(r string) bool {
		return len(s.Records[r].Entries) == 0
	})
	for _, region := range regions {
		count[place{waves[region], s.Current(region).Revision}]++
	}
	rank := func(region string) []int {
		own, inInput := waves[region]
		distance := []int{0, own - wave}
		if !inInput {
			distance = []int{2, 0}
		} else if own < wave {
			distance = []int{1, wave - own}
		}
		held := 0
		if s.Records[region].Hold != nil {
			held = 1
		}
		return append(distance, held, -count[place{own, s.Current(region).Revision}])
	}
	if len(regions) == 0 {
		return nil
	}
	typical := slices.MinFunc(regions, func(a, b string) int { return slices.Compare(rank(a), rank(b)) })
	var history []Entry
	for _, entry := range s.Records[typical].Entries {
		if s.Good(entry.Revision) {
			history = append(history, Entry{Revision: entry.Revision})
		}
	}
	if history == nil {
		return []Entry{{Revision: s.Current(typical).Revision}}
	}
	return history
}

// Waiting returns a function that lists the edits which r has and a region's revision lacks. The function remembers its
// answers, and is not safe for concurrent use.
func (r *Revision) Waiting(s *Store) func(region, environment string) []Edit {
	known := map[[2]string][]Edit{}
	return func(region, environment string) []Edit {
		key := [2]string{s.Current(region).Revision, environment}
		if _, found := known[key]; !found && key[0] != "" {
			known[key] = r.EditsSince(s.Get(key[0]), environment)
		}
		return known[key]
	}
}
