package regions

// A test can name another image, or set this to true and have none.
_noHookImage: *false | bool
if !_noHookImage {
	project: hookImage: *"registry.example.com/tools/fleetgen:1.0.0" | string
}
