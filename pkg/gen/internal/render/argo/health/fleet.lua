-- Reports whether Argo CD changed the Fleet within some seconds. Its os.date writes local time, so "now" is the UTC
-- clock read as local time.
local function syncedWithin(seconds)
  for _, entry in ipairs(obj.metadata.managedFields or {}) do
    if entry.manager == "argocd-controller" and entry.time ~= nil then
      local os = require("os")
      if entry.time > os.date("%Y-%m-%dT%H:%M:%S", os.time(os.date("!*t")) - seconds) then
        return true
      end
    end
  end
  return false
end

local status = obj.status or {}
local wanted = obj.spec.replicas or 0
local existing = status.replicas or 0
local ready = status.readyReplicas or 0
local busy = (status.allocatedReplicas or 0) + (status.reservedReplicas or 0)
local text = ready .. " Ready, " .. busy .. " in use, " .. existing .. " existing, " .. wanted .. " wanted"
local expected = wanted
if existing > wanted then
  expected = existing
end

-- A fleet that wants no servers is Healthy, so that a first sync reaches its autoscaler.
-- A tenth of the servers may be starting, because a busy fleet is always replacing some.
local serving = ready > 0 or busy >= expected
if wanted == 0 or serving and (ready + busy) * 10 >= expected * 9 then
  return { status = "Healthy", message = text }
end

-- A sync waits for as long as a Fleet is Progressing, and so does the commit that would mend the Fleet.
-- Where a sync waits, this annotation limits the time.
local seconds = tonumber(obj.metadata and obj.metadata.annotations and obj.metadata.annotations["fleetgen/start-seconds"] or "")
if seconds ~= nil and (ready > 0 or busy >= wanted) then
  return { status = "Healthy", message = "serving, with servers still to come: " .. text }
end
if seconds == nil or syncedWithin(seconds) then
  return { status = "Progressing", message = text }
end
return { status = "Degraded", message = "no server for new players: " .. text }
