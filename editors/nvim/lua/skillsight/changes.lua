-- The subcommands that change skills or the agents' settings, and the overview's cures.

local buffers = require('skillsight.buffers')
local consent = require('skillsight.consent')
local dialogs = require('skillsight.dialogs')
local files = require('skillsight.files')
local task = require('skillsight.task')

local M = {}

--- The command line's options, as params.
local OPTIONS = {
  ['--local'] = { scope = 'local' },
  ['--shared'] = { scope = 'project' },
  ['--global'] = { scope = 'user' },
  ['--plugin'] = { plugin = true },
  ['--edit-skill'] = { editSkill = true },
  ['--unused'] = { unused = true },
  ['--copy'] = { copy = true },
}

--- Words that are no options are names.
local function params_of(...)
  local params, names = {}, {}
  for _, word in ipairs({ ... }) do
    local option = OPTIONS[word] or { host = word:match('^%-%-host=(.+)') }
    if next(option) then
      params = vim.tbl_extend('force', params, option)
    elseif vim.startswith(word, '--') then
      task.fail(('`%s` is no option. See `:help :Skillsight-disable`.'):format(word))
    else
      table.insert(names, word)
    end
  end
  params.names = names[1] and names or nil
  return params
end

--- What was done has been seen in the preview, so its headline is enough.
local function change(server, operation, params)
  local report = consent.ask(server, operation, params)
  local text = vim.trim(report.text)
  if report.done or not text:find('\n') then
    task.say(text:match('[^\n]*'))
  else
    buffers.report('change', text, 'text')
  end
end

--- For `disable`, `hide` and `enable`.
function M.switch(verb)
  return function(server, ...)
    local params = params_of(...)
    if not (params.names or params.unused) then
      local status = server:ask('skillsight/status', { host = params.host })
      local chosen = dialogs.pick('Skill to ' .. verb, status.skills, function(skill)
        return dialogs.line(skill.name, skill.label, skill.origin)
      end)
      params.names = { chosen.name }
    end
    change(server, 'skillsight.' .. verb, params)
  end
end

--- The key of the copy to keep, or nothing to leave them all.
local function choose_version(drifted)
  local parts = { ('The copies of `%s` differ.\n'):format(drifted.name) }
  local labels, keys = {}, {}
  for number, version in ipairs(drifted.versions) do
    table.insert(parts, ('%d. %s: %s'):format(number, version.label, version.detail))
    labels[number], keys[number] = 'Keep ' .. number, 'g' .. number
  end
  for _, version in ipairs(drifted.versions) do
    parts[#parts + 1] = version.diff ~= '' and '\n' .. version.diff or nil
  end
  table.insert(labels, 'Leave all')
  table.insert(keys, 'gy')
  local chosen = drifted.versions[dialogs.review(table.concat(parts, '\n'), labels, keys)]
  return chosen and chosen.key
end

local function unify(server, params)
  local trial = server:ask('skillsight.unify', vim.tbl_extend('force', params, { dryRun = true }))
  local keep = {}
  for _, drifted in ipairs(trial.drifted) do
    keep[#keep + 1] = choose_version(drifted)
  end
  change(server, 'skillsight.unify', vim.tbl_extend('force', params, { keep = keep[1] and keep }))
end

function M.unify(server, ...)
  unify(server, params_of(...))
end

local function fix(server, params)
  local function diff_of(file)
    return file.diff
  end
  local trial = server:ask('skillsight.fix', vim.tbl_extend('force', params, { dryRun = true }))
  if trial.fixed[1] then
    local diff = table.concat(vim.tbl_map(diff_of, trial.fixed))
    dialogs.review('Mend what is safe to mend\n\n' .. diff, { 'Fix' })
  end
  local result = consent.ask(server, 'skillsight.fix', params)
  task.say(('Mended %d %s.'):format(#result.fixed, #result.fixed == 1 and 'file' or 'files'))
  for _, file in ipairs(result.failed) do
    task.say(file.reason, vim.log.levels.WARN)
  end
end

--- Take one of the cures that `skillsight/status` offers.
function M.cure(server, cure)
  local special = {
    ['skillsight.unify'] = unify,
    ['skillsight.fix'] = fix,
    ['skillsight/why'] = function(_, params)
      require('skillsight.skills').why(server, params.name)
    end,
  }
  if not cure.operation then
    task.say(cure.reason)
  elseif special[cure.operation] then
    special[cure.operation](server, cure.params or {})
  else
    change(server, cure.operation, cure.params or {})
  end
end

function M.undo(server)
  change(server, 'skillsight.undo', {})
end

function M.new(server, name, ...)
  name = name or dialogs.input('Name of the new skill')
  local description = ... and table.concat({ ... }, ' ')
    or dialogs.input('What it does, and when to use it')
  local scope = dialogs.pick_scope('Put it')
  local params = { name = name, scope = scope, description = description:match('%S.*') }
  local placed = consent.ask(server, 'skillsight.new', params)
  files.open_beside(placed.uri)
  for _, note in ipairs(placed.notes) do
    task.say(note)
  end
end

return M
