// expect: error
// has: repository credentials
// lacks: made-up

package regions

project: installAgones: repoURL: "https://made-up@charts.example.com/agones"
