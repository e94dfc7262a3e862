-- The subcommands for runs and jobs.

local agent = require('skillsight.agent')
local buffers = require('skillsight.buffers')
local consent = require('skillsight.consent')
local dialogs = require('skillsight.dialogs')
local output = require('skillsight.output')
local running = require('skillsight.running')
local task = require('skillsight.task')

local M = {}

local OLDER = 'Older runs…'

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
  local params = { jobId = job_id, refuseUntrusted = true }
  output.show(server, consent.ask(server, 'skillsight.runJob', params).runId)
end

local function run_again(server, run)
  local rerun = server:ask('skillsight/rerun', { runId = run.runId })
  local labels = vim.tbl_map(function(way)
    return way.label
  end, rerun.ways)
  local way = rerun.ways[rerun.notice == '' and 1 or dialogs.confirm(rerun.notice, labels)]
  if way.jobId then
    return run_job(server, way.jobId)
  end
  running.run(server, way.params)
end

local function describe(run)
  return run == OLDER and run
    or dialogs.line(
      run.target.id,
      #run.questions > 0 and 'waiting for you' or run.status,
      run.revision,
      local_time(run.startedAt),
      slots_line(run.slots),
      run.reason
    )
end

local function pick_run(server, before)
  local page = server:ask('skillsight/runs', { before = before })
  local choices = vim.list_extend(vim.list_slice(page.runs), { page.hasOlder and OLDER or nil })
  local run = dialogs.pick('Runs', choices, describe)
  return run == OLDER and pick_run(server, page.runs[#page.runs].runId) or run
end

local function show_steps(server, run_id)
  local lines = vim.tbl_map(function(step)
    return dialogs.line(step.id, step.type, step.status, step.error or step.output)
  end, server:ask('skillsight/runs', { runId = run_id }).runs[1].steps)
  buffers.report('steps/' .. run_id, table.concat(lines, '\n'), 'text')
end

function M.runs(server, run_id)
  if run_id then
    return output.show(server, run_id)
  end
  local run = pick_run(server)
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
    run.revision and {
      'Show steps',
      function()
        show_steps(server, run.runId)
      end,
    } or nil,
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
        agent.ensure(server, job.target)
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
