// expect: pass
// why: @embed reads a file beside the input
// has: name: pins

@extern(embed)

package regions

objects: pins: {apiVersion: "v1", kind: "ConfigMap", data: text: _ @embed(file="images.yaml", type=text)}
