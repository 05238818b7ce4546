package rollouts

import (
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/tree"
)

// MetricProvider holds exactly one source of measurements.
type MetricProvider struct {
	Prometheus *PrometheusMetric `json:"prometheus,omitempty"`
	Web        *WebMetric        `json:"web,omitempty"`
	Job        *JobMetric        `json:"job,omitempty"`
	Datadog    *DatadogMetric    `json:"datadog,omitempty"`
	NewRelic   *NewRelicMetric   `json:"newRelic,omitempty"`
	CloudWatch *CloudWatchMetric `json:"cloudWatch,omitempty"`
	Kayenta    *KayentaMetric    `json:"kayenta,omitempty"`
	Wavefront  *QueryMetric      `json:"wavefront,omitempty"`
	Graphite   *QueryMetric      `json:"graphite,omitempty"`
	Influxdb   *InfluxdbMetric   `json:"influxdb,omitempty"`
	SkyWalking *SkyWalkingMetric `json:"skywalking,omitempty"`
	Plugin     *tree.Node        `json:"plugin,omitempty"`
}

// Providers that are asked over plain HTTP.
type (
	// PrometheusMetric is a PromQL query.
	PrometheusMetric struct {
		Address        string                    `json:"address,omitempty"`
		Query          string                    `json:"query,omitempty"`
		RangeQuery     *PrometheusRangeQueryArgs `json:"rangeQuery,omitempty"`
		Timeout        *int64                    `json:"timeout,omitempty"`
		Insecure       bool                      `json:"insecure,omitempty"`
		Headers        []WebMetricHeader         `json:"headers,omitempty"`
		Authentication Authentication            `json:"authentication,omitzero"`
	}
	// PrometheusRangeQueryArgs makes a query a range query.
	PrometheusRangeQueryArgs struct {
		Start string `json:"start,omitempty"`
		End   string `json:"end,omitempty"`
		Step  string `json:"step,omitempty"`
	}
	// WebMetric reads a value from any JSON endpoint.
	WebMetric struct {
		URL            string            `json:"url" schema:"required"`
		Method         string            `json:"method,omitempty"`
		Headers        []WebMetricHeader `json:"headers,omitempty"`
		Body           string            `json:"body,omitempty"`
		JSONBody       *tree.Node        `json:"jsonBody,omitempty"`
		JSONPath       string            `json:"jsonPath,omitempty"`
		TimeoutSeconds int64             `json:"timeoutSeconds,omitempty"`
		Insecure       bool              `json:"insecure,omitempty"`
		Authentication Authentication    `json:"authentication,omitzero"`
	}
	// WebMetricHeader is one request header.
	WebMetricHeader struct {
		Key   string `json:"key" schema:"required"`
		Value string `json:"value" schema:"required"`
	}
	// Authentication signs requests.
	Authentication struct {
		Sigv4  Sigv4Config  `json:"sigv4,omitzero"`
		OAuth2 OAuth2Config `json:"oauth2,omitzero"`
	}
	// Sigv4Config signs for AWS.
	Sigv4Config struct {
		Region  string `json:"region,omitempty"`
		Profile string `json:"profile,omitempty"`
		RoleARN string `json:"roleArn,omitempty"`
	}
	// OAuth2Config uses client credentials.
	OAuth2Config struct {
		TokenURL     string   `json:"tokenUrl,omitempty"`
		ClientID     string   `json:"clientId,omitempty"`
		ClientSecret string   `json:"clientSecret,omitempty"`
		Scopes       []string `json:"scopes,omitempty"`
	}
)

// JobMetric passes when a Job does.
type JobMetric struct {
	Metadata PodTemplateMetadata `json:"metadata,omitzero"`
	Spec     batchv1.JobSpec     `json:"spec" schema:"required"`
}

// Providers that take one query.
type (
	// QueryMetric is a query to a server.
	QueryMetric struct {
		Address string `json:"address,omitempty"`
		Query   string `json:"query,omitempty"`
	}
	// SkyWalkingMetric is a query over an interval.
	SkyWalkingMetric struct {
		QueryMetric `json:",inline"`
		Interval    string `json:"interval,omitempty"`
	}
	// InfluxdbMetric is a Flux query.
	InfluxdbMetric struct {
		Profile string `json:"profile,omitempty"`
		Query   string `json:"query,omitempty"`
	}
	// NewRelicMetric is an NRQL query.
	NewRelicMetric struct {
		Profile string `json:"profile,omitempty"`
		Query   string `json:"query" schema:"required"`
		Timeout *int64 `json:"timeout,omitempty"`
	}
	// DatadogMetric is a query, or a formula over several.
	DatadogMetric struct {
		APIVersion string            `json:"apiVersion,omitempty" schema:"enum=v1|v2"`
		Interval   string            `json:"interval,omitempty"`
		Query      string            `json:"query,omitempty"`
		Queries    map[string]string `json:"queries,omitempty"`
		Formula    string            `json:"formula,omitempty"`

		Aggregator string `json:"aggregator,omitempty" schema:"enum=avg|min|max|sum|last|percentile|mean|l2norm|area"`

		SecretRef DatadogSecretRef `json:"secretRef,omitzero"`
	}
	// DatadogSecretRef names the Secret with the API keys.
	DatadogSecretRef struct {
		Name       string `json:"name,omitempty"`
		Namespaced bool   `json:"namespaced,omitempty"`
	}
)

// The parts of a CloudWatch GetMetricData request.
type (
	// CloudWatchMetric is the request.
	CloudWatchMetric struct {
		Interval          string            `json:"interval,omitempty"`
		MetricDataQueries []CloudWatchQuery `json:"metricDataQueries" schema:"required"`
	}
	// CloudWatchQuery is an expression or a statistic.
	CloudWatchQuery struct {
		ID         string              `json:"id,omitempty"`
		Label      string              `json:"label,omitempty"`
		Expression string              `json:"expression,omitempty"`
		MetricStat *CloudWatchStat     `json:"metricStat,omitempty"`
		Period     *intstr.IntOrString `json:"period,omitempty"`
		ReturnData *bool               `json:"returnData,omitempty"`
	}
	// CloudWatchStat is a statistic of one series.
	CloudWatchStat struct {
		Metric CloudWatchSeries   `json:"metric,omitzero"`
		Period intstr.IntOrString `json:"period,omitzero"`
		Stat   string             `json:"stat,omitempty"`
		Unit   string             `json:"unit,omitempty"`
	}
	// CloudWatchSeries names a series.
	CloudWatchSeries struct {
		Namespace  string                `json:"namespace,omitempty"`
		MetricName string                `json:"metricName,omitempty"`
		Dimensions []CloudWatchDimension `json:"dimensions,omitempty"`
	}
	// CloudWatchDimension narrows a series.
	CloudWatchDimension struct {
		Name  string `json:"name,omitempty"`
		Value string `json:"value,omitempty"`
	}
)

// The parts of a Kayenta canary judgement.
type (
	// KayentaMetric is the request.
	KayentaMetric struct {
		Address                  string           `json:"address" schema:"required"`
		Application              string           `json:"application" schema:"required"`
		CanaryConfigName         string           `json:"canaryConfigName" schema:"required"`
		MetricsAccountName       string           `json:"metricsAccountName" schema:"required"`
		ConfigurationAccountName string           `json:"configurationAccountName" schema:"required"`
		StorageAccountName       string           `json:"storageAccountName" schema:"required"`
		Threshold                KayentaThreshold `json:"threshold" schema:"required"`
		Scopes                   []KayentaScope   `json:"scopes" schema:"required"`
		Lookback                 bool             `json:"lookback,omitempty"`
	}
	// KayentaThreshold holds the scores that decide.
	KayentaThreshold struct {
		Pass     int64 `json:"pass" schema:"required"`
		Marginal int64 `json:"marginal" schema:"required"`
	}
	// KayentaScope pairs the two sides.
	KayentaScope struct {
		Name            string      `json:"name" schema:"required"`
		ControlScope    ScopeDetail `json:"controlScope" schema:"required"`
		ExperimentScope ScopeDetail `json:"experimentScope" schema:"required"`
	}
	// ScopeDetail is one side.
	ScopeDetail struct {
		Scope  string `json:"scope" schema:"required"`
		Region string `json:"region" schema:"required"`
		Step   int64  `json:"step" schema:"required"`
		Start  string `json:"start,omitempty"`
		End    string `json:"end,omitempty"`
	}
)
