-- Finding, installing, updating and removing skills. Each change is shown before it is made.

local buffers = require('skillsight.buffers')
local dialogs = require('skillsight.dialogs')

local M = {}

local VERBS = {
  ['skillsight.install'] = 'Install',
  ['skillsight.update'] = 'Update',
  ['skillsight.uninstall'] = 'Uninstall',
}
local PLACES = { project = 'in this project', user = 'at home' }
local SCOPES = { 'project', 'user' }

local function with_diffs(preview)
  return vim.iter(preview.skills):fold(preview.text, function(text, skill)
    return skill.diff == '' and text or text .. '\n' .. skill.diff
  end)
end

local function change(server, name, params)
  local function ask(more)
    return server:ask(name, vim.tbl_extend('force', params, more))
  end
  local outcome = ask({ dryRun = true })
  local is_blocked = vim.iter(outcome.skills):any(function(skill)
    return skill.action == 'skip'
  end)
  if outcome.needsConfirmation then
    dialogs.review('preview', with_diffs(outcome), VERBS[name])
    outcome = ask({ confirmed = true, planId = outcome.planId })
  elseif is_blocked and not params.force then
    dialogs.review('preview', with_diffs(outcome), VERBS[name] .. ' anyway, with a backup')
    return change(server, name, vim.tbl_extend('force', params, { force = true }))
  end
  buffers.report(VERBS[name]:lower(), vim.trim(outcome.text), 'text')
end

local function found(result)
  for _, each in ipairs(result.refused) do
    vim.notify(each.name .. ': ' .. each.reason, vim.log.levels.WARN)
  end
  return result.skills
end

local function install(server, source, names)
  local scope = dialogs.pick('Install', SCOPES, function(each)
    return PLACES[each]
  end)
  change(server, 'skillsight.install', { source = source, names = names, scope = scope })
end

function M.search(server, ...)
  local query = ... and table.concat({ ... }, ' ') or dialogs.input('Search the market')
  local hits = found(server:ask('skillsight.search', { query = query }))
  local hit = dialogs.pick('Skills found', hits, function(each)
    return dialogs.line(
      each.name,
      each.id,
      each.installs and each.installs .. ' installs',
      each.description
    )
  end)
  install(server, hit.id)
end

function M.install(server, source, ...)
  local names = { ... }
  if source and #names == 0 then
    local offers = found(server:ask('skillsight.browse', { source = source }))
    local chosen = dialogs.pick_one_or_all('Skills', offers, function(offer)
      return dialogs.line(offer.name, offer.description)
    end)
    for _, offer in ipairs(chosen) do
      table.insert(names, offer.name)
    end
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
      PLACES[skill.scope],
      skill.reason or skill.source
    )
  end)
  return { names = { chosen.name }, scope = chosen.scope }
end

function M.update(server)
  change(server, 'skillsight.update', pick_installed(server, false))
end

function M.uninstall(server)
  change(server, 'skillsight.uninstall', pick_installed(server, true))
end

return M
