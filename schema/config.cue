package schema

// #Config is an immutable ConfigMap whose name ends in a digest of its content, so a change to it is a new build.
// Pods refer to it by its key: in configMounts, configMapKeyRef, envFrom or a volume.
#Config: {
	#Workload

	// Files to read. A file's base name is its key. A later layer's list replaces this one.
	files?: [...#FilePattern] | null
	// Values by key. In a later layer than files, a key replaces that file, and null removes it.
	data?: {[#SecretKey]: string | null} | null
}

// #FilePattern is a path from the project's root, in which *, ? and [a-z] match within one name.
#FilePattern: !~"^$|^/|^[A-Za-z]:|^~|\\\\|\\pC|(^|/)\\.\\.(/|$)" |
	error("not a path inside the project; write it from the folder that holds regions/, with forward slashes")
