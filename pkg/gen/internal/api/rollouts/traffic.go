package rollouts

import "fleetgen/pkg/gen/internal/tree"

// RolloutTrafficRouting splits traffic through a mesh or an ingress controller.
type RolloutTrafficRouting struct {
	Istio            *IstioTrafficRouting      `json:"istio,omitempty"`
	Nginx            *NginxTrafficRouting      `json:"nginx,omitempty"`
	ALB              *ALBTrafficRouting        `json:"alb,omitempty"`
	SMI              *SMITrafficRouting        `json:"smi,omitempty"`
	Ambassador       *AmbassadorTrafficRouting `json:"ambassador,omitempty"`
	AppMesh          *AppMeshTrafficRouting    `json:"appMesh,omitempty"`
	Traefik          *TraefikTrafficRouting    `json:"traefik,omitempty"`
	Apisix           *ApisixTrafficRouting     `json:"apisix,omitempty"`
	Plugins          *tree.Node                `json:"plugins,omitempty"`
	ManagedRoutes    []Reference               `json:"managedRoutes,omitempty"`
	MaxTrafficWeight *int32                    `json:"maxTrafficWeight,omitempty"`
}

// Reference names a route or a node.
type Reference struct {
	Name string `json:"name" schema:"required"`
}

// The steps that route some requests apart from the weight.
type (
	// SetHeaderRoute sends requests with certain headers to the canary.
	SetHeaderRoute struct {
		Name  string               `json:"name,omitempty"`
		Match []HeaderRoutingMatch `json:"match,omitempty"`
	}
	// HeaderRoutingMatch tests one header.
	HeaderRoutingMatch struct {
		HeaderName  string      `json:"headerName" schema:"required"`
		HeaderValue StringMatch `json:"headerValue" schema:"required"`
	}
	// SetMirrorRoute copies requests to the canary.
	SetMirrorRoute struct {
		Name       string       `json:"name" schema:"required"`
		Match      []RouteMatch `json:"match,omitempty"`
		Percentage *int32       `json:"percentage,omitempty"`
	}
	// RouteMatch tests a request.
	RouteMatch struct {
		Method  *StringMatch           `json:"method,omitempty"`
		Path    *StringMatch           `json:"path,omitempty"`
		Headers map[string]StringMatch `json:"headers,omitempty"`
	}
	// StringMatch holds one test of a string.
	StringMatch struct {
		Exact  string `json:"exact,omitempty"`
		Prefix string `json:"prefix,omitempty"`
		Regex  string `json:"regex,omitempty"`
	}
)

// The objects that each router edits.
type (
	// IstioTrafficRouting edits VirtualServices.
	IstioTrafficRouting struct {
		VirtualService  *IstioVirtualService  `json:"virtualService,omitempty"`
		VirtualServices []IstioVirtualService `json:"virtualServices,omitempty"`
		DestinationRule *IstioDestinationRule `json:"destinationRule,omitempty"`
	}
	// IstioVirtualService picks routes of one VirtualService.
	IstioVirtualService struct {
		Name      string     `json:"name" schema:"required"`
		Routes    []string   `json:"routes,omitempty"`
		TLSRoutes []TLSRoute `json:"tlsRoutes,omitempty"`
		TCPRoutes []TCPRoute `json:"tcpRoutes,omitempty"`
	}
	// TCPRoute picks a route by port.
	TCPRoute struct {
		Port int64 `json:"port,omitempty"`
	}
	// TLSRoute picks a route by port and host.
	TLSRoute struct {
		TCPRoute `json:",inline"`
		SNIHosts []string `json:"sniHosts,omitempty"`
	}
	// IstioDestinationRule splits by subset.
	IstioDestinationRule struct {
		Name                  string   `json:"name" schema:"required"`
		CanarySubsetName      string   `json:"canarySubsetName" schema:"required"`
		StableSubsetName      string   `json:"stableSubsetName" schema:"required"`
		AdditionalSubsetNames []string `json:"additionalSubsetNames,omitempty"`
	}
	// NginxTrafficRouting makes a canary Ingress beside each stable one.
	NginxTrafficRouting struct {
		StableIngress                string            `json:"stableIngress,omitempty"`
		StableIngresses              []string          `json:"stableIngresses,omitempty"`
		AnnotationPrefix             string            `json:"annotationPrefix,omitempty"`
		AdditionalIngressAnnotations map[string]string `json:"additionalIngressAnnotations,omitempty"`
		CanaryIngressAnnotations     map[string]string `json:"canaryIngressAnnotations,omitempty"`
	}
	// ALBTrafficRouting edits the Ingresses of an AWS load balancer.
	ALBTrafficRouting struct {
		Ingress          string            `json:"ingress,omitempty"`
		Ingresses        []string          `json:"ingresses,omitempty"`
		ServicePort      int32             `json:"servicePort" schema:"required"`
		RootService      string            `json:"rootService,omitempty"`
		AnnotationPrefix string            `json:"annotationPrefix,omitempty"`
		StickinessConfig *StickinessConfig `json:"stickinessConfig,omitempty"`
	}
	// StickinessConfig keeps a client on one version.
	StickinessConfig struct {
		Enabled         bool  `json:"enabled" schema:"required"`
		DurationSeconds int64 `json:"durationSeconds" schema:"required"`
	}
	// SMITrafficRouting edits a TrafficSplit.
	SMITrafficRouting struct {
		RootService      string `json:"rootService,omitempty"`
		TrafficSplitName string `json:"trafficSplitName,omitempty"`
	}
	// AmbassadorTrafficRouting edits Mappings.
	AmbassadorTrafficRouting struct {
		Mappings []string `json:"mappings" schema:"required"`
	}
	// AppMeshTrafficRouting edits a virtual service.
	AppMeshTrafficRouting struct {
		VirtualService   *AppMeshVirtualService   `json:"virtualService,omitempty"`
		VirtualNodeGroup *AppMeshVirtualNodeGroup `json:"virtualNodeGroup,omitempty"`
	}
	// AppMeshVirtualService picks routes of one virtual service.
	AppMeshVirtualService struct {
		Name   string   `json:"name" schema:"required"`
		Routes []string `json:"routes,omitempty"`
	}
	// AppMeshVirtualNodeGroup names the node of each version.
	AppMeshVirtualNodeGroup struct {
		CanaryVirtualNodeRef Reference `json:"canaryVirtualNodeRef" schema:"required"`
		StableVirtualNodeRef Reference `json:"stableVirtualNodeRef" schema:"required"`
	}
	// TraefikTrafficRouting edits a TraefikService.
	TraefikTrafficRouting struct {
		WeightedTraefikServiceName string `json:"weightedTraefikServiceName" schema:"required"`
	}
	// ApisixTrafficRouting edits an ApisixRoute.
	ApisixTrafficRouting struct {
		Route *ApisixRoute `json:"route,omitempty"`
	}
	// ApisixRoute picks rules of one route.
	ApisixRoute struct {
		Name  string   `json:"name" schema:"required"`
		Rules []string `json:"rules,omitempty"`
	}
)
