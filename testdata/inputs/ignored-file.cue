// expect: pass
// why: a file marked @ignore is not input
// lacks: old.example.com

@ignore()

package regions

regions: old: clusters: main: server: "https://old.example.com"
