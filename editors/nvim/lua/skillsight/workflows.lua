-- Mounting workflows, running one, and answering a run that waits for the user.

local buffers = require('skillsight.buffers')
local dialogs = require('skillsight.dialogs')
local running = require('skillsight.running')

local M = {}

local function offer_text(offer)
  local lines = {}
  for _, each in ipairs(offer.refused) do
    table.insert(
      lines,
      ('%s is refused. Line %d: %s'):format(each.id or each.uri, each.line, each.reason)
    )
  end
  for _, each in ipairs(offer.mounted) do
    local replaces = each.previous and 'in place of ' .. each.previous
    table.insert(
      lines,
      dialogs.line(each.id, each.revision, not each.changed and 'mounted already', replaces)
    )
    for _, warning in ipairs(each.warnings) do
      table.insert(lines, ('  Line %d: %s'):format(warning.line, warning.message))
    end
    for _, drift in ipairs(each.drift) do
      table.insert(lines, '  ' .. drift.message)
    end
    table.insert(lines, each.diff)
  end
  return table.concat(lines, '\n')
end

--- @param params { skill: string?, uri: string? }
function M.mount(server, params)
  local function ask(more)
    return server:ask('skillsight.mountWorkflows', vim.tbl_extend('force', params, more))
  end
  local offer = ask({ dryRun = true })
  local changes = vim.iter(offer.mounted):any(function(each)
    return each.changed
  end)
  if not changes then
    return buffers.report('mount', offer_text(offer), 'text')
  end
  dialogs.review('mount', offer_text(offer), 'Mount')
  for _, each in ipairs(ask({ confirmed = true }).mounted) do
    vim.notify(('Mounted %s as %s.'):format(each.id, each.revision))
  end
end

function M.mount_named(server, skill)
  if not skill then
    local known = server:ask('skillsight/workflows')
    local changed = vim.tbl_filter(function(each)
      return each.fileRevision and each.fileRevision ~= each.revision
    end, known.workflows)
    skill =
      dialogs.pick('Workflows to mount', vim.list_extend(known.unmounted, changed), function(each)
        return dialogs.line(each.id, each.revision and 'changed' or 'not mounted', each.skill)
      end).skill
  end
  M.mount(server, { skill = skill })
end

--- Without a `text`, it asks for one.
function M.run(server, params)
  local text = params.text ~= '' and params.text or dialogs.input('Input, if any')
  running.run(server, vim.tbl_extend('force', params, { text = text }))
end

local function describe(workflow)
  local drift = workflow.drift[1] and workflow.drift[1].message
  return dialogs.line(workflow.id, workflow.revision, workflow.description, drift)
end

function M.run_named(server, id, ...)
  id = id or dialogs.pick('Workflows', server:ask('skillsight/workflows').workflows, describe).id
  M.run(server, { target = { kind = 'workflow', id = id }, text = table.concat({ ... }, ' ') })
end

local function reply_to(question)
  if question.kind == 'input' then
    return true, dialogs.input(question.prompt)
  end
  local prompt = question.prompt
  if question.text:find('\n') or #question.text > vim.o.columns then
    dialogs.review('question', prompt .. '\n\n' .. question.text, 'Decide')
  else
    prompt = dialogs.line(prompt, question.text)
  end
  if dialogs.pick(prompt, { 'Approve', 'Reject' }) == 'Approve' then
    return true, ''
  end
  return false, dialogs.input('The reason, if any')
end

function M.answer(server)
  local waiting = {}
  for _, run in ipairs(server:ask('skillsight/runs').runs) do
    for _, question in ipairs(run.questions) do
      table.insert(waiting, { run = run, question = question })
    end
  end
  local chosen = #waiting == 1 and waiting[1]
    or dialogs.pick('Waiting runs', waiting, function(each)
      return dialogs.line(each.run.target.id, each.question.prompt)
    end)
  local approved, text = reply_to(chosen.question)
  server:ask('skillsight.answerRun', {
    runId = chosen.run.runId,
    question = chosen.question.number,
    approved = approved,
    text = text,
  })
end

return M
