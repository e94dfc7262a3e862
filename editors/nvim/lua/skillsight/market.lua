-- Finding, installing, updating and removing skills. Each change is shown before it is made.

local buffers = require('skillsight.buffers')
local consent = require('skillsight.consent')
local dialogs = require('skillsight.dialogs')
local task = require('skillsight.task')

local M = {}

local SCOPES = { 'project', 'user' }

local function change(server, verb, params)
  buffers.report(verb, vim.trim(consent.ask(server, 'skillsight.' .. verb, params).text), 'text')
end

--- A result's skills. What it refused is shown as warnings.
local function skills_of(result)
  for _, refusal in ipairs(result.refused) do
    task.say(refusal.name .. ': ' .. refusal.reason, vim.log.levels.WARN)
  end
  return result.skills
end

local function install(server, source, names)
  local scope = dialogs.pick_scope('Install')
  change(server, 'install', { source = source, names = names, scope = scope })
end

function M.search(server, ...)
  local query = ... and table.concat({ ... }, ' ') or dialogs.input('Search the market')
  local hits = skills_of(server:ask('skillsight.search', { query = query }))
  local chosen = dialogs.pick('Skills found', hits, function(hit)
    local installs = hit.installs and hit.installs .. ' installs'
    return dialogs.line(hit.name, hit.id, installs, hit.description)
  end)
  install(server, chosen.id)
end

function M.install(server, source, ...)
  local names = { ... }
  if source and #names == 0 then
    local options = vim.tbl_map(function(offer)
      return { value = offer.name, label = offer.name, detail = offer.description }
    end, skills_of(server:ask('skillsight.browse', { source = source })))
    names = dialogs.pick_one_or_all('Skills', options)
  end
  install(server, source, names)
end

local function pick_installed(server, offline)
  local installed = {}
  for _, scope in ipairs(SCOPES) do
    for _, skill in
      ipairs(server:ask('skillsight.outdated', { scope = scope, offline = offline }).skills)
    do
      table.insert(installed, vim.tbl_extend('force', skill, { scope = scope }))
    end
  end
  local chosen = dialogs.pick('Installed skills', installed, function(skill)
    local state, changed = not offline and skill.state, skill.modified and 'changed locally'
    return dialogs.line(
      skill.name,
      state,
      changed,
      dialogs.PLACES[skill.scope],
      skill.reason or skill.source
    )
  end)
  return { names = { chosen.name }, scope = chosen.scope }
end

function M.update(server)
  change(server, 'update', pick_installed(server, false))
end

function M.uninstall(server)
  change(server, 'uninstall', pick_installed(server, true))
end

return M
