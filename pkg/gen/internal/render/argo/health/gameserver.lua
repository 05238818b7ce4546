-- This shows each server's state in Argo CD, and orders a sync that holds a GameServer of its own.
local state = obj.status and obj.status.state or ""
if state == "Ready" or state == "Allocated" or state == "Reserved" then
  return { status = "Healthy", message = state }
end
local failures = {
  Unhealthy = "the game crashed, missed its health pings or ran out of time",
  Error = "the pod was refused; see the GameServer's events",
  Shutdown = "the game has exited",
}
if failures[state] then
  return { status = "Degraded", message = state .. ": " .. failures[state] }
end
if state == "" then
  return { status = "Progressing", message = "Agones has not reported on this server yet" }
end
return { status = "Progressing", message = state .. ": not Ready yet" }
