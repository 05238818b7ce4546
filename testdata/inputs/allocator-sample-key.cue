// expect: error
// has: sample key
// why: with no key of its own making, the chart installs the one in its public source

package regions

project: installAgones: values: agones: allocator: generateTLS: false
