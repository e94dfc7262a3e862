-- Mounting workflows, running one, and answering a run that waits for the user.

local agent = require('skillsight.agent')
local buffers = require('skillsight.buffers')
local consent = require('skillsight.consent')
local dialogs = require('skillsight.dialogs')
local running = require('skillsight.running')
local task = require('skillsight.task')

local M = {}

--- @param params { skill: string?, uri: string? }
function M.mount(server, params)
  local text = vim.trim(consent.ask(server, 'skillsight.mountWorkflows', params).text)
  return text:find('\n') and buffers.report('mount', text, 'text') or task.say(text)
end

local function describe_unmounted(workflow)
  return dialogs.line(workflow.id, workflow.revision and 'changed' or 'not mounted', workflow.skill)
end

function M.mount_named(server, skill)
  if not skill then
    local known = server:ask('skillsight/workflows')
    local changed = vim.tbl_filter(function(workflow)
      return workflow.fileRevision and workflow.fileRevision ~= workflow.revision
    end, known.workflows)
    local candidates = vim.list_extend(known.unmounted, changed)
    skill = dialogs.pick('Workflows to mount', candidates, describe_unmounted).skill
  end
  M.mount(server, { skill = skill })
end

--- Without a `text`, it asks for one.
function M.run(server, params)
  agent.ensure(server, params.target)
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

function M.unmount(server, id)
  id = id or dialogs.pick('Workflows', server:ask('skillsight/workflows').workflows, describe).id
  dialogs.confirm(('Unmount %s? All its revisions go. Its file stays.'):format(id), { 'Unmount' })
  server:ask('skillsight.unmountWorkflow', { id = id })
  task.say(('%s is unmounted.'):format(id))
end

local function reply_to(question)
  if question.kind == 'input' then
    return true, dialogs.input(question.prompt)
  end
  local prompt = question.prompt
  if question.text:find('\n') or #question.text > vim.o.columns then
    dialogs.review(prompt .. '\n\n' .. question.text, { 'Decide' })
  else
    prompt = dialogs.line(prompt, question.text)
  end
  local decision = dialogs.pick(prompt, { 'Approve', 'Edit the draft', 'Reject' })
  if decision ~= 'Reject' then
    local draft = decision == 'Approve' and question.text or dialogs.edit(question.text, 'Approve')
    if draft == '' and question.text ~= '' then
      task.fail('The draft is empty, so the run still waits.')
    end
    return true, draft ~= question.text and draft or ''
  end
  return false, dialogs.input('The reason, if any')
end

function M.answer(server)
  local waiting = {}
  for _, run in ipairs(server:ask('skillsight/runs', { onlyOpen = true, limit = 1000 }).runs) do
    for _, question in ipairs(run.questions) do
      table.insert(waiting, { run = run, question = question })
    end
  end
  local chosen = #waiting == 1 and waiting[1]
    or dialogs.pick('Waiting runs', waiting, function(asked)
      return dialogs.line(asked.run.target.id, asked.question.prompt)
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
