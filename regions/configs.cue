package regions

// A change to a config is a new build of whatever mounts it.
configs: server: files: ["regions/config/*.ini"]

configs: proxy: data: "proxy.yaml": """
	listen: 7000
	upstream: 127.0.0.1:7777

	"""
