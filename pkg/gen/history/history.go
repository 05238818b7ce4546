// Package history lists a project's revisions: what each changed, which regions ran it, and when and by whom.
package history

import (
	"context"
	"slices"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/model"
)

// Revision is one row of the history.
type Revision struct {
	Name      string `json:"name"`
	Withdrawn bool   `json:"withdrawn"`
	// Since is the revision that Builds and Edits compare this one with. If it is "", Builds lists every build.
	Since  string   `json:"since,omitempty"`
	Builds []Build  `json:"builds"`
	Edits  []string `json:"edits"`
	// Regions run the revision now, and Earlier ran it before.
	Regions []string `json:"regions"`
	Earlier []string `json:"earlier"`
	// Commit made the revision or, in one region's history, gave it to the region. It is nil if git does not tell.
	Commit *gitref.Commit `json:"commit,omitempty"`
}

// Build is an image that a revision gave some containers.
type Build struct {
	Containers []string `json:"containers"`
	// From is "" for containers that are new.
	From string `json:"from,omitempty"`
	To   string `json:"to"`
}

// Run lists the revisions of a project, the newest first, or those of one region, the last that it ran first.
// It returns nil if the findings have errors.
func Run(ctx context.Context, p *gen.Project, regionName string) ([]Revision, diag.Findings, error) {
	m, findings, err := p.Load()
	if m == nil || !m.Input.Valid() {
		return nil, findings, err
	}
	store, environments := m.Revisions, m.Input.Get("environments").Keys()
	var revisions []*revision.Revision
	var commits map[string]*gitref.Commit
	if regionName == "" {
		revisions, commits = store.All(), made(ctx, p.Root)
	} else {
		region, refusal := lookup.Region(m, regionName)
		if refusal != nil {
			return nil, refusal, nil
		}
		environments = []string{region.Environment}
		for _, entry := range store.Records[regionName].Entries {
			if r := store.Get(entry.Revision); r != nil {
				revisions = append(revisions, r)
			}
		}
		commits = arrived(ctx, p.Root, regionName)
	}
	rows, regions := []Revision{}, m.ByWave()
	for i, r := range revisions {
		row := Revision{Name: r.Name, Withdrawn: !store.Good(r.Name), Edits: []string{}, Commit: commits[r.Name]}
		old := store.Get(r.Parent)
		if regionName != "" && i+1 < len(revisions) {
			old = revisions[i+1]
		}
		var oldBuilds revision.Builds
		if old != nil {
			row.Since, oldBuilds = old.Name, old.Builds
			for _, edit := range r.EditsSince(old, environments...) {
				row.Edits = append(row.Edits, edit.Path)
			}
		}
		row.Builds = changedBuilds(oldBuilds, r.Builds)
		row.Regions, row.Earlier = whoRan(store, regions, r.Name)
		rows = append(rows, row)
	}
	return rows, nil, nil
}

func whoRan(store *revision.Store, regions []*model.Region, name string) (now, earlier []string) {
	now, earlier = []string{}, []string{}
	for _, region := range regions {
		i := slices.IndexFunc(store.Records[region.Name].Entries, func(e revision.Entry) bool { return e.Revision == name })
		if i == 0 {
			now = append(now, region.Name)
		} else if i > 0 {
			earlier = append(earlier, region.Name)
		}
	}
	return now, earlier
}

// changedBuilds puts the containers that changed alike together.
func changedBuilds(old, next revision.Builds) []Build {
	changes := []Build{}
	for _, b := range next {
		from := ""
		if same := old.Find(b.Container); same != nil {
			from = same.Image
		} else if i := slices.IndexFunc(old, func(o revision.Build) bool { return o.Key == b.Key }); i >= 0 {
			from = old[i].Image // the input's image was edited
		}
		i := slices.IndexFunc(changes, func(c Build) bool { return c.From == from && c.To == b.Image })
		switch {
		case from == b.Image:
		case i < 0:
			changes = append(changes, Build{Containers: []string{b.Key}, From: from, To: b.Image})
		case !slices.Contains(changes[i].Containers, b.Key):
			changes[i].Containers = append(changes[i].Containers, b.Key)
		}
	}
	return changes
}

// made finds the first commit of each revision's file. Outside git, or before the first commit, it finds none.
func made(ctx context.Context, root string) map[string]*gitref.Commit {
	commits, _ := gitref.Commits(ctx, root, revision.File("*"))
	first := map[string]*gitref.Commit{}
	for _, commit := range commits {
		for _, file := range commit.Files {
			first[revision.NameOf(file)] = &commit
		}
	}
	return first
}

// mostCommits bounds the search through a record's commits. A record lists ten revisions, and holds change it too.
const mostCommits = 50

// arrived finds the commit that last gave a region each revision.
func arrived(ctx context.Context, root, region string) map[string]*gitref.Commit {
	file := revision.RecordFile(region)
	commits, _ := gitref.Commits(ctx, root, file)
	arrivals, running := map[string]*gitref.Commit{}, ""
	for _, commit := range slices.Backward(commits[:min(len(commits), mostCommits)]) {
		files, _ := gitref.Read(ctx, root, commit.ID, file)
		var record revision.Record
		if revision.Decode(file, files[file], &record) == nil && len(record.Entries) > 0 &&
			record.Entries[0].Revision != running {
			running = record.Entries[0].Revision
			arrivals[running] = &commit
		}
	}
	return arrivals
}
