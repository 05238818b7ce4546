package agones

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// FleetAutoscaler sets one Fleet's replicas.
type FleetAutoscaler struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              FleetAutoscalerSpec   `json:"spec"`
	Status            FleetAutoscalerStatus `json:"status,omitzero"`
}

// FleetAutoscalerSpec names the Fleet and the policy.
type FleetAutoscalerSpec struct {
	FleetName string `json:"fleetName" schema:"required,min=1,max=63,format=subdomain"`
	Policy    Policy `json:"policy" schema:"required"`
	Sync      *Sync  `json:"sync,omitempty"`
}

// Policy uses the one block that Type names.
type Policy struct {
	Type     string          `json:"type,omitempty" schema:"required,enum=Buffer|Counter|List|Webhook|Wasm|Schedule|Chain"`
	Buffer   *BufferPolicy   `json:"buffer,omitempty"`
	Counter  *CapacityPolicy `json:"counter,omitempty"`
	List     *CapacityPolicy `json:"list,omitempty"`
	Webhook  *Endpoint       `json:"webhook,omitempty"`
	Wasm     *WasmPolicy     `json:"wasm,omitempty"`
	Schedule *SchedulePolicy `json:"schedule,omitempty"`
	Chain    []ChainEntry    `json:"chain,omitempty"`
}

// ByCapacity returns the block of a Counter or List policy, or nil.
func (p Policy) ByCapacity() *CapacityPolicy {
	switch p.Type {
	case "Counter":
		return p.Counter
	case "List":
		return p.List
	}
	return nil
}

// BufferPolicy keeps a number, or a share, of servers Ready.
type BufferPolicy struct {
	BufferSize  intstr.IntOrString `json:"bufferSize,omitzero"`
	MinReplicas int32              `json:"minReplicas,omitempty" schema:"min=0"`
	MaxReplicas int32              `json:"maxReplicas,omitempty" schema:"required,min=1"`
}

// CapacityPolicy keeps room free in a counter or a list.
type CapacityPolicy struct {
	Key         string             `json:"key,omitempty" schema:"required"`
	BufferSize  intstr.IntOrString `json:"bufferSize,omitzero" schema:"required"`
	MinCapacity int64              `json:"minCapacity,omitempty" schema:"min=0"`
	MaxCapacity int64              `json:"maxCapacity,omitempty" schema:"required,min=1"`
}

// Endpoint is a URL or an in-cluster Service.
type Endpoint struct {
	URL      *string                       `json:"url,omitempty"`
	Service  *admissionv1.ServiceReference `json:"service,omitempty"`
	CABundle []byte                        `json:"caBundle,omitempty"`
}

// WasmPolicy asks a WebAssembly module for the size.
type WasmPolicy struct {
	Function string            `json:"function,omitempty"`
	Config   map[string]string `json:"config,omitempty"`
	From     WasmFrom          `json:"from" schema:"required"`
	Hash     string            `json:"hash,omitempty" schema:"format=sha256"`
}

// WasmFrom says where the module is served.
type WasmFrom struct {
	URL *Endpoint `json:"url,omitempty" schema:"required"`
}

// SchedulePolicy applies a policy during recurring periods.
type SchedulePolicy struct {
	Between      Between      `json:"between"`
	ActivePeriod ActivePeriod `json:"activePeriod,omitzero"`
	Policy       Policy       `json:"policy" schema:"required"`
}

// Between bounds a schedule. Agones needs both ends.
type Between struct {
	Start metav1.Time `json:"start"`
	End   metav1.Time `json:"end"`
}

// ActivePeriod is when a schedule starts and how long it lasts.
type ActivePeriod struct {
	Timezone  string `json:"timezone,omitempty"`
	StartCron string `json:"startCron,omitempty"`
	Duration  string `json:"duration,omitempty"`
}

// ChainEntry is one policy of a chain, in which the first that applies wins.
type ChainEntry struct {
	ID     string `json:"id,omitempty"`
	Policy `json:",inline"`
}

// Sync is how often the autoscaler runs.
type Sync struct {
	Type          string        `json:"type,omitempty" schema:"enum=FixedInterval"`
	FixedInterval FixedInterval `json:"fixedInterval,omitzero"`
}

// FixedInterval is a period in seconds.
type FixedInterval struct {
	Seconds int32 `json:"seconds,omitempty" schema:"min=0"`
}

// FleetAutoscalerStatus is the last decision.
type FleetAutoscalerStatus struct {
	CurrentReplicas   int32        `json:"currentReplicas"`
	DesiredReplicas   int32        `json:"desiredReplicas"`
	LastScaleTime     *metav1.Time `json:"lastScaleTime,omitempty"`
	AbleToScale       bool         `json:"ableToScale"`
	ScalingLimited    bool         `json:"scalingLimited"`
	LastAppliedPolicy string       `json:"lastAppliedPolicy,omitempty"`
}
