package scale

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/resolve"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// record is the schema's #Scale: what scale has set for one fleet in one region.
type record struct {
	Replicas *int32 `json:"replicas,omitempty"`
	values
	Replaces  map[string][]string `json:"replaces,omitempty"`
	Temporary *values             `json:"temporary,omitempty"`
}

// values is the schema's #ScaleValues. Only temporary values have an Until.
type values struct {
	Until      time.Time           `json:"until,omitzero"`
	Key        string              `json:"key,omitempty"`
	BufferSize *intstr.IntOrString `json:"bufferSize,omitempty"`
	Min        *int32              `json:"min,omitempty"`
	Max        *int32              `json:"max,omitempty"`
	Under      map[string][]string `json:"under,omitempty"`
}

const header = "# Written by `fleetgen scale`. These sizes win over all others, until `fleetgen scale --reset`.\n"

// files returns the new file of each region. The sites of one region stand together.
func (o Options) files(m *model.Project, sites []site) (files []manifest.File, _ diag.Findings, _ error) {
	for len(sites) > 0 {
		first, region, key := sites[0], sites[0].region, sites[0].running.Key
		var running []string
		inInput := map[string][]string{}
		for ; len(sites) > 0 && sites[0].region == region; sites = sites[1:] {
			running = append(running, model.ScheduleName(sites[0].running.ID))
			for field, sizes := range resolve.WrittenSizes(sites[0].fleet, key) {
				inInput[field] = append(inInput[field], sizes...)
			}
		}
		records, file := map[string]record{}, manifest.File{Path: model.ScaleFile(region)}
		written := m.Input.Get("scale", region)
		if written.Has() {
			if err := json.Unmarshal(written.JSON(), &records); err != nil {
				return nil, nil, fmt.Errorf("%s: %w", file.Path, err)
			}
		}
		if earlier := records[o.Fleet].Temporary; o.cutsShort(earlier, key) {
			return nil, first.refuse("has a change until "+earlier.Until.UTC().Format("Mon 2 Jan 15:04 MST")+
				", which would end early with this one", "give a longer --for, or give that change's numbers again"), nil
		}
		if o.Reset {
			delete(records, o.Fleet)
		} else {
			r := o.change(records[o.Fleet], key, distinct(running))
			o.noteReplaced(&r, inInput)
			records[o.Fleet] = r
		}
		if len(records) > 0 {
			data, err := yaml.Marshal(map[string]map[string]map[string]record{"scale": {region: records}})
			if err != nil {
				return nil, nil, err
			}
			file.Data = append([]byte(header), data...)
		}
		if file.Data != nil || written != nil {
			files = append(files, file)
		}
	}
	return files, nil, nil
}

// cutsShort reports whether the options would end a temporary number early that they do not set themselves.
// All temporary numbers of a record share one end.
func (o Options) cutsShort(earlier *values, key string) bool {
	const slack = 5 * time.Minute // "until the same time" is not typed to the second
	return earlier != nil && earlier.Key == key && o.For > 0 && earlier.Until.After(o.Now.Add(o.For+slack)) &&
		(earlier.BufferSize != nil && o.Buffer == nil || earlier.Min != nil && o.Min == nil ||
			earlier.Max != nil && o.Max == nil)
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// given says which fields of a record the options set.
func (o Options) given() map[string]bool {
	return map[string]bool{"bufferSize": o.Buffer != nil, "min": o.Min != nil, "max": o.Max != nil}
}

// noteReplaced records the input's values that a lasting change overrides, so that a later edit to them is noticed.
func (o Options) noteReplaced(r *record, inInput map[string][]string) {
	for field, sizes := range inInput {
		if o.For == 0 && (o.given()[field] || field == "replicas" && o.Replicas != nil) {
			if r.Replaces == nil {
				r.Replaces = map[string][]string{}
			}
			r.Replaces[field] = distinct(sizes)
		}
	}
}

// change returns a record with the options' values, given the unit and the names of the policies that are running.
func (o Options) change(r record, key string, running []string) record {
	if o.Replicas != nil {
		return record{Replicas: o.Replicas}
	}
	if r.Key != key || r.Replicas != nil { // the fleet's autoscaler has been replaced since
		r.Replicas, r.values = nil, values{}
	}
	if r.Temporary != nil && (r.Temporary.Key != key || !r.Temporary.Until.After(o.Now)) {
		r.Temporary = nil
	}
	if o.For > 0 {
		r.Temporary = cmp.Or(r.Temporary, &values{})
		r.Temporary.Until = o.Now.Add(o.For + time.Second - 1).Truncate(time.Second).UTC()
		o.set(r.Temporary, key, running)
	} else {
		o.set(&r.values, key, running)
		if r.Temporary != nil {
			o.set(r.Temporary, key, running) // or an earlier temporary value would hide this one
		}
	}
	return r
}

func (o Options) set(v *values, key string, running []string) {
	v.Key, v.BufferSize, v.Min, v.Max = key, cmp.Or(o.Buffer, v.BufferSize), cmp.Or(o.Min, v.Min), cmp.Or(o.Max, v.Max)
	if v.Under == nil {
		v.Under = map[string][]string{}
	}
	for field, given := range o.given() {
		if given && slices.Equal(running, []string{model.FallbackID}) {
			delete(v.Under, field)
		} else if given {
			v.Under[field] = running
		}
	}
}
