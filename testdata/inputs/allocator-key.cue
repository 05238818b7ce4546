// expect: error
// has: disableSecretCreation
// lacks: made-up

package regions

project: installAgones: values: agones: allocator: {generateTLS: false, tlsCert: "c", tlsKey: "made-up"}
