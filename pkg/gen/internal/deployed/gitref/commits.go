package gitref

import (
	"context"
	"strings"
	"time"
)

// Commit says when a change was made, and by whom.
type Commit struct {
	ID     string    `json:"id"`
	Author string    `json:"author"`
	Date   time.Time `json:"date"`
	// Files are those of the commit's files that the pattern matches.
	Files []string `json:"-"`
}

// Commits lists the commits of HEAD that changed a file which a glob pattern matches, the newest first.
func Commits(ctx context.Context, dir, pattern string) ([]Commit, error) {
	log, err := git(ctx, dir, "", "log", "--format=%x00%H%n%aI%n%an", "--name-only", "--relative", "--no-renames",
		"--no-show-signature", "HEAD", "--", ":(glob)"+pattern)
	var commits []Commit
	for entry := range strings.SplitSeq(string(log), "\x00") {
		if lines := strings.Split(entry, "\n"); len(lines) > 3 {
			date, _ := time.Parse(time.RFC3339, lines[1]) // git has written it
			commits = append(commits, Commit{ID: lines[0], Date: date, Author: lines[2], Files: lines[3:]})
		}
	}
	return commits, err
}
