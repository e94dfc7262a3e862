-- Starting runs.

local agent = require('skillsight.agent')
local consent = require('skillsight.consent')
local dialogs = require('skillsight.dialogs')
local output = require('skillsight.output')
local slots = require('skillsight.slots')
local task = require('skillsight.task')

local M = {}

--- The kinds of target that have slots, each with the request that lists them and its field.
local WITH_SLOTS = {
  service = { 'skillsight/services', 'items' },
  adapter = { 'skillsight/adapters', 'adapters' },
}

local function slots_of(server, target)
  local request, field = unpack(WITH_SLOTS[target.kind] or {})
  for _, item in ipairs(request and server:ask(request)[field] or {}) do
    if item.id == target.id then
      return item.slots
    end
  end
end

--- Run as `params` say, after asking for the slots that are missing or do not fit.
--- @param every boolean? whether to ask for the other slots too
function M.run(server, params, every)
  agent.ensure(server, params.target)
  local target, wanted = params.target, slots_of(server, params.target)
  if wanted then
    params = vim.deepcopy(params) -- A code lens keeps its arguments for the next time.
    slots.fill(wanted, params.slots, function(values)
      local asked = { kind = target.kind, id = target.id, slots = values }
      return server:ask('skillsight/checkSlots', asked).problems
    end, every)
  end
  local result = consent.ask(server, 'skillsight.run', params)
  if result.kind == 'job' then
    local state = result.created and 'is scheduled' or 'was scheduled already'
    task.say(('%s %s for “%s”.'):format(result.target.id, state, result.schedule))
  else
    output.show(server, result.runId)
  end
end

--- The server sorts the words into slots and notes. Without any slot, all are asked for.
function M.run_with(server, target, words)
  local line = vim.iter(words):map(function(word) -- Neovim has made `a b` of `a\ b`.
    return (word:gsub('^([^%s=]+=)([^"\'].*%s.*)', '%1"%2"'))
  end)
  local typed = { kind = target.kind, id = target.id, words = line:join(' ') }
  local call = server:ask('skillsight.readCall', typed)
  M.run(server, { target = target, slots = call.slots, text = call.text }, not next(call.slots))
end

local function describe_service(service)
  return dialogs.line(service.id, service.title, service.summary)
end

function M.run_named(server, name, ...)
  local services = server:ask('skillsight/services').items
  local id = name or dialogs.pick('Service skills', services, describe_service).id
  local is_service = vim.iter(services):any(function(service)
    return service.id == id
  end)
  if is_service then
    M.run_with(server, { kind = 'service', id = id }, { ... })
  else
    M.run(server, { target = { kind = 'skill', id = id }, text = table.concat({ ... }, ' ') })
  end
end

return M
