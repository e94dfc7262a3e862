-- Starting runs, and the subcommands for runs and jobs.

local consent = require('skillsight.consent')
local dialogs = require('skillsight.dialogs')
local output = require('skillsight.output')
local slots = require('skillsight.slots')

local M = {}

local function service_of(server, id)
  return vim.iter(server:ask('skillsight/services').items):find(function(service)
    return service.id == id
  end)
end

local function slots_line(values)
  return vim
    .iter(values)
    :map(function(slot)
      return slot.key .. '=' .. slot.value
    end)
    :join(', ')
end

--- Run as `params` say, after asking for the slots that are missing or do not fit.
--- @param every boolean? whether to ask for the other slots too
function M.run(server, params, every)
  local service = params.target.kind == 'service' and service_of(server, params.target.id)
  if service then
    params = vim.deepcopy(params) -- A code lens keeps its arguments for the next time.
    slots.fill(service.slots, params.slots, function(values)
      return server:ask('skillsight/checkSlots', { id = service.id, slots = values }).problems
    end, every)
  end
  local result = consent.ask(server, 'skillsight.run', params)
  if result.kind == 'job' then
    local state = result.created and 'is scheduled' or 'was scheduled already'
    vim.notify(('%s %s for “%s”.'):format(result.target.id, state, result.schedule))
  else
    output.show(server, result.runId)
  end
end

--- Words of the form `key=value`, and the others as one text.
function M.parse(words)
  local values, others = vim.empty_dict(), {}
  for _, word in ipairs(words) do
    local key, value = word:match('^([^%s=/:]+)=(.*)')
    if key then
      values[key] = value
    else
      table.insert(others, word)
    end
  end
  return values, table.concat(others, ' ')
end

function M.run_named(server, name, ...)
  name = name
    or dialogs.pick('Service skills', server:ask('skillsight/services').items, function(each)
      return dialogs.line(each.id, each.title, each.summary)
    end).id
  if service_of(server, name) then
    local values, notes = M.parse({ ... })
    local params = { target = { kind = 'service', id = name }, slots = values, text = notes }
    M.run(server, params, next(values) == nil)
  else
    M.run(server, { target = { kind = 'skill', id = name }, text = table.concat({ ... }, ' ') })
  end
end

local function run_job(server, job_id)
  output.show(server, consent.ask(server, 'skillsight.runJob', { jobId = job_id }).runId)
end

local function run_again(server, run)
  if run.jobId then
    return run_job(server, run.jobId)
  end
  -- The history holds every workspace's runs, and a new run always starts in this one.
  if
    vim.uri_decode(run.workspaceUri) ~= vim.uri_decode(vim.uri_from_fname(server.client.root_dir))
  then
    dialogs.confirm(('It ran in %s.'):format(vim.uri_decode(run.workspaceUri)), 'Run it here')
  end
  local values = vim.empty_dict()
  for _, slot in ipairs(run.slots) do
    values[slot.key] = slot.value
  end
  M.run(server, { target = run.target, slots = values, text = run.text })
end

function M.runs(server, run_id)
  if run_id then
    return output.show(server, run_id)
  end
  local run = dialogs.pick('Runs', server:ask('skillsight/runs').runs, function(each)
    return dialogs.line(
      each.target.id,
      each.status,
      each.startedAt,
      slots_line(each.slots),
      each.reason
    )
  end)
  local open = run.status == 'running' or run.status == 'pending'
  dialogs.choose(run.target.id, {
    {
      'Show output',
      function()
        output.show(server, run.runId)
      end,
    },
    open and {
      'Cancel',
      function()
        server:ask('skillsight.cancelRun', { runId = run.runId })
      end,
    } or {
      'Run again',
      function()
        run_again(server, run)
      end,
    },
  })
end

function M.jobs(server)
  local job = dialogs.pick('Jobs', server:ask('skillsight/jobs').jobs, function(each)
    local last = each.lastRun
      and dialogs.line('last run: ' .. each.lastRun.status, each.lastRun.reason)
    return dialogs.line(each.target.id, each.state, each.schedule, slots_line(each.slots), last)
  end)
  local function change(action, done)
    return function()
      server:ask('skillsight.changeJob', { jobId = job.jobId, action = action })
      vim.notify(('The job %s is %s.'):format(job.target.id, done))
    end
  end
  dialogs.choose(job.target.id, {
    {
      'Run now',
      function()
        run_job(server, job.jobId)
      end,
    },
    job.state == 'paused' and { 'Resume', change('resume', 'active') }
      or { 'Pause', change('pause', 'paused') },
    { 'Remove', change('remove', 'removed') },
    job.lastRun and {
      'Show last result',
      function()
        output.show(server, job.lastRun.runId)
      end,
    } or nil,
  })
end

return M
