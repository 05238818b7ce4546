package regions

// These hold for every merged fleet and service, whichever layer or promotion sets the value.
#Policies: {
	registry: {
		fleet: {
			image: #OwnImage
			sidecars?: [string]: image: #OwnImage
		}
		service: image: #OwnImage
	}
	memory: fleet: resources: limits: memory!: string
	ceiling: {
		environment: "production"
		fleet: autoscaler?: buffer?: maxReplicas?: <=2000
	}
}

#OwnImage: =~"^[a-z.]*registry\\.example\\.com/skyforge/"
