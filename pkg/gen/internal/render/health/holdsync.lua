
-- A sync that waits for this object could hold back the commit that mends it.
local health = assess()
local annotations = obj.metadata and obj.metadata.annotations or {}
if annotations["fleetgen/hold-sync"] == "false" and health.status ~= "Healthy" then
  return { status = "Healthy", message = health.status .. ", but no sync waits for it: " .. health.message }
end
return health
