-- A fleet that wants no servers is Healthy, so that a first sync reaches its autoscaler.
-- A tenth of the servers may be starting, because a busy fleet is always replacing some.
local function assess()
  if obj.status == nil then
    return { status = "Progressing", message = "Agones has not reported on this fleet yet" }
  end
  local wanted = obj.spec.replicas or 0
  local existing = obj.status.replicas or 0
  local ready = obj.status.readyReplicas or 0
  local busy = (obj.status.allocatedReplicas or 0) + (obj.status.reservedReplicas or 0)
  local text = ready .. " Ready, " .. busy .. " in use, " .. existing .. " existing, " .. wanted .. " wanted"
  if wanted == 0 then
    return { status = "Healthy", message = text }
  end
  local expected = wanted
  if existing > wanted then
    expected = existing
  end
  -- On a large fleet the whole buffer is less than a tenth, so an empty one is tested apart.
  if (ready + busy) * 10 < expected * 9 or (ready == 0 and busy < expected) then
    return { status = "Progressing", message = text }
  end
  return { status = "Healthy", message = text }
end
