-- The subcommands for runs and jobs.

local consent = require('skillsight.consent')
local dialogs = require('skillsight.dialogs')
local output = require('skillsight.output')
local running = require('skillsight.running')
local task = require('skillsight.task')

local M = {}

local function slots_line(values)
  return vim
    .iter(values)
    :map(function(slot)
      return slot.key .. '=' .. slot.value
    end)
    :join(', ')
end

--- The server writes UTC, and os.time() reads only local times, so its error is added back.
local function local_time(timestamp)
  local year, month, day, hour, min = timestamp:match('(%d+)-(%d+)-(%d+)T(%d+):(%d+)')
  local misread =
    os.time({ year = year, month = month, day = day, hour = hour, min = min, isdst = false })
  return os.date('%Y-%m-%d %H:%M', misread + (misread - os.time(os.date('!*t', misread))))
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
    dialogs.confirm(('It ran in %s.'):format(vim.uri_decode(run.workspaceUri)), { 'Run it here' })
  end
  local values = vim.empty_dict()
  for _, slot in ipairs(run.slots) do
    values[slot.key] = slot.value
  end
  running.run(
    server,
    { target = run.target, slots = values, text = run.text, revision = run.revision }
  )
end

function M.runs(server, run_id)
  if run_id then
    return output.show(server, run_id)
  end
  local run = dialogs.pick('Runs', server:ask('skillsight/runs').runs, function(run)
    return dialogs.line(
      run.target.id,
      #run.questions > 0 and 'waiting for you' or run.status,
      run.revision,
      local_time(run.startedAt),
      slots_line(run.slots),
      run.reason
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
  local job = dialogs.pick('Jobs', server:ask('skillsight/jobs').jobs, function(job)
    local last = job.lastRun
      and dialogs.line('last run: ' .. job.lastRun.status, job.lastRun.reason)
    return dialogs.line(job.target.id, job.state, job.schedule, slots_line(job.slots), last)
  end)
  local function change(action, done)
    return function()
      local note = server:ask('skillsight.changeJob', { jobId = job.jobId, action = action }).note
      task.say(vim.trim(('The job %s is %s. %s'):format(job.target.id, done, note or '')))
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
