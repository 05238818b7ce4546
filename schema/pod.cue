package schema

// #Metadata is the name, labels and annotations of one generated object.
#Metadata: {
	// Default: the key under which the workload is defined.
	name?:        #ObjectName | null
	labels?:      #Labels | null
	annotations?: #Annotations | null
}

// #Workload is what fleets, services, secrets and configs share.
#Workload: {
	#Metadata

	// Overrides the wave that syncWaves gives.
	syncWave?: #Wave | null
}

// #Pod is the pod around a workload's main container.
#Pod: {
	// Only a promotion or a rollback that names this workload moves it. For an old version that old clients still need.
	frozen?: bool | null

	// The main container's name. Default: "server" in a fleet, and the service's own name in a service.
	containerName?: #Name | null
	// What Services and network policies select on.
	podLabels?:      #Labels | null
	podAnnotations?: #Annotations | null
	podMetadata?:    #TemplateMetadata | null

	// Containers that run beside the main one. In a fleet they are native sidecars, unless nativeSidecars is false.
	sidecars?: {[#Name]: #Sidecar | null} | null
	// Containers that run before it or, with restartPolicy: "Always", around it.
	initContainers?: {[#Name]: #Sidecar | null} | null

	// Any other field of a Kubernetes PodSpec, such as volumes or tolerations. fleetgen checks it strictly.
	pod?: {...} | null
}

// #TemplateMetadata is the rest of a template's metadata. It is seldom of use,
// but taking it out of a live template would replace the servers or pods.
#TemplateMetadata: {
	name?:         string | null
	generateName?: string | null
	namespace?:    string | null
	finalizers?: [...string] | null
}

#Sidecar: {
	#Container
	ports?: {[string]: #ContainerPort | null} | null
}

// #Container has the fields of a Kubernetes container. Those left open here are checked strictly by fleetgen.
#Container: {
	image?:           #Image | null
	imagePullPolicy?: "Always" | "IfNotPresent" | "Never" | null
	command?: [...string] | null
	args?: [...string] | null
	workingDir?: string | null

	// Variables keep the order in which they were first written, but one that another uses as $(NAME) goes before it.
	env?: {[string]: string | #EnvVar | null} | null
	envFrom?: [...{...}] | null
	// Secrets to mount as files, by the secret's name.
	secretMounts?: {[#ObjectName]: #SecretMount | null} | null
	// Configs to mount as files, by the config's key.
	configMounts?: {[#ObjectName]: #SecretMount | null} | null

	resources?: {
		requests?: {[string]: #Quantity | null} | null
		limits?: {[string]: #Quantity | null} | null
		claims?: [...{...}] | null
	} | null
	resizePolicy?: [...{...}] | null
	volumeMounts?: [...{...}] | null
	volumeDevices?: [...{...}] | null

	livenessProbe?: {...} | null
	readinessProbe?: {...} | null
	startupProbe?: {...} | null
	lifecycle?: {...} | null
	securityContext?: {...} | null

	restartPolicy?: "Always" | "OnFailure" | "Never" | null
	restartPolicyRules?: [...{...}] | null
	terminationMessagePath?:   string | null
	terminationMessagePolicy?: "File" | "FallbackToLogsOnError" | null
	stdin?:                    bool | null
	stdinOnce?:                bool | null
	tty?:                      bool | null

	// Puts the keys named here first, where the order in which they were written will not do.
	order?: {
		env?: [...string] | null
		ports?: [...string] | null
		containerPorts?: [...string] | null
		containers?: [...string] | null
		initContainers?: [...string] | null
	} | null
}

// #EnvVar is a variable that needs more than a string. Naming another source replaces the inherited one.
#EnvVar: {
	// Default: the key.
	name?:            string | null
	value?:           string | null
	secretKeyRef?:    #KeyRef | null
	configMapKeyRef?: #KeyRef | null
	fieldRef?: {...} | null
	resourceFieldRef?: {...} | null
	fileKeyRef?: {...} | null
}

#KeyRef: {
	name?:     #ObjectName | null
	key?:      #SecretKey | null
	optional?: bool | null
}

// #SecretMount mounts a secret or a config.
#SecretMount: {
	// The folder in which the keys appear as files.
	mountPath?: string | null
	// Default: every key.
	keys?: [...#SecretKey] | null
}

#ContainerPort: {
	// Default: the key. "" leaves the port unnamed.
	name?:          string | null
	containerPort?: #PortNumber | null
	// Default: TCP.
	protocol?: "TCP" | "UDP" | "SCTP" | null
	hostPort?: #PortNumber | null
	hostIP?:   string | null
}
