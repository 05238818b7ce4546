package mapping_test

import (
	"reflect"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// typeAt returns the type of the field at a path of JSON names, or nil.
func typeAt(value any, path tree.Path) reflect.Type {
	t := reflect.TypeOf(value)
	for _, name := range path {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		field := tree.StructField(reflect.New(t).Elem(), name)
		if !field.IsValid() {
			return nil
		}
		t = field.Type()
	}
	return t
}

func TestEveryFieldExistsInTheModelAndInTheManifest(t *testing.T) {
	for _, c := range []struct {
		table         mapping.Table
		model, object any
	}{
		{mapping.Fleet, model.Fleet{}, agones.Fleet{}},
		{mapping.Service, model.Service{}, appsv1.Deployment{}},
		{mapping.Service, model.Service{}, rollouts.Rollout{}},
		{mapping.ServiceAutoscaler, model.ServiceAutoscaler{}, autoscalingv2.HorizontalPodAutoscaler{}},
		{mapping.Schedule, model.Schedule{}, agones.SchedulePolicy{}},
	} {
		for _, field := range c.table {
			from, to := typeAt(c.model, field.Input), typeAt(c.object, field.Manifest)
			switch {
			case from == nil:
				t.Errorf("%T has no field %s", c.model, field.Input)
			case to == nil:
				t.Errorf("%T has no field %s", c.object, field.Manifest)
			case field.Plain && !from.AssignableTo(to):
				t.Errorf("%s is a %s in the model and a %s in %T, so it is not plain", field.Input, from, to, c.object)
			}
		}
	}
}

// The input's pod field takes every field of a PodSpec. Copy would overwrite what a user has written there.
func TestNoPlainFieldLeadsIntoThePodSpec(t *testing.T) {
	for _, table := range []mapping.Table{mapping.Fleet, mapping.Service} {
		for _, field := range table {
			if inside, found := field.Manifest.CutPrefix(table.Path("pod")); found && field.Plain {
				t.Errorf("%s would overwrite pod.%s, which users can set already: remove the row", field.Input, inside)
			}
		}
	}
}

func TestFindPrefersTheInnermostField(t *testing.T) {
	for path, want := range map[string]string{
		"spec.scheduling":                                      "scheduling",
		"spec.template.spec.scheduling":                        "serverScheduling",
		"spec.template.metadata.labels.mode":                   "serverLabels.mode",
		"spec.template.metadata.name":                          "serverMetadata.name",
		"spec.template.spec.template.spec.tolerations.0.value": "pod.tolerations[0].value",
		"spec.template":                                        "",
	} {
		field, rest, _ := mapping.Fleet.Find(tree.ParsePath(path))
		if got := field.Input.To(rest...).String(); got != want {
			t.Errorf("%s comes from %q, want %q", path, got, want)
		}
	}
}

func TestCopyWritesOnlyThePlainFieldsThatAreSet(t *testing.T) {
	f := &model.Fleet{Replicas: new(int32(0)), ServerScheduling: "Distributed", GameContainer: "game"}
	f.PodLabels = map[string]string{"mode": "duel"}
	fleet := &agones.Fleet{Spec: agones.FleetSpec{Scheduling: "Packed"}}
	mapping.Fleet.Copy(fleet, f)
	want := `{"spec":{"replicas":0,"scheduling":"Packed","template":{"spec":{"scheduling":"Distributed",` +
		`"template":{"metadata":{"labels":{"mode":"duel"}}}}}}}`
	if got := string(tree.Encode(fleet).JSON()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestStoredDefaultsFillOnlyWhatIsLeftOut(t *testing.T) {
	for given, want := range map[string]string{
		`{kind: Fleet, spec: {priorities: [{order: Descending}, {}]}}`: `{"priorities":[{"order":"Descending"},` +
			`{"order":"Ascending"}],"scheduling":"Packed"}`,
		`{kind: FleetAutoscaler}`:     `{"sync":{"type":"FixedInterval","fixedInterval":{"seconds":30}}}`,
		`{kind: Fleet, spec: broken}`: `"broken"`,
	} {
		docs, err := tree.ParseYAML("", []byte(given))
		if err != nil {
			t.Fatal(err)
		}
		mapping.FillStoredDefaults(docs[0])
		if got := string(docs[0].Get("spec").JSON()); got != want {
			t.Errorf("%s has the spec %s, want %s", given, got, want)
		}
	}
}
