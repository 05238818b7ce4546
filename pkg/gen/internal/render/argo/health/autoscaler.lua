-- Sitting at the minimum or the maximum is normal.
local function onlySchedules(policy)
  if policy.type ~= "Chain" then
    return policy.type == "Schedule"
  end
  for _, entry in ipairs(policy.chain or {}) do
    if entry.type ~= "Schedule" then
      return false
    end
  end
  return true
end

local function assess()
  if obj.status == nil or obj.status.ableToScale == nil then
    -- A schedule writes no status until its first period, which a sync must not wait for.
    if onlySchedules(obj.spec.policy) then
      return { status = "Healthy", message = "no schedule has been active yet" }
    end
    return { status = "Progressing", message = "no scaling decision yet; if this lasts, see the autoscaler's events" }
  end
  if not obj.status.ableToScale then
    return { status = "Degraded", message = "cannot scale: the fleet is missing or the policy fails" }
  end
  return { status = "Healthy", message = "wants " .. (obj.status.desiredReplicas or 0) .. " servers" }
end

-- An autoscaler that is applied before its Fleet is not healthy yet, and the sync must go on to that Fleet.
local health = assess()
local annotations = obj.metadata and obj.metadata.annotations or {}
if annotations["fleetgen/hold-sync"] == "false" and health.status ~= "Healthy" then
  return { status = "Healthy", message = health.status .. ", but no sync waits for it: " .. health.message }
end
return health
