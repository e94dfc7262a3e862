-- The subcommands for skills, modes and the catalog.

local buffers = require('skillsight.buffers')
local dialogs = require('skillsight.dialogs')
local files = require('skillsight.files')

local M = {}

local function pick_skill(server)
  local listed = server:ask('skillsight/skills')
  for _, problem in ipairs(listed.problems) do
    vim.notify(problem, vim.log.levels.WARN)
  end
  return dialogs.pick('Skills', listed.skills, function(skill)
    local state = skill.state ~= 'active' and skill.state
      or skill.availability ~= 'enabled' and skill.availability
    return dialogs.line(
      skill.name,
      state,
      skill.key,
      vim.fn.strcharpart(skill.description or '', 0, 80)
    )
  end)
end

function M.skills(server)
  files.open(pick_skill(server).uri)
end

local function describe_verdict(verdict)
  local host = verdict.host
  local notes = dialogs.line(
    host.evidence ~= 'observed' and 'by its ' .. host.evidence,
    not verdict.inUse and 'not in use'
  )
  local agent = notes == '' and host.label or ('%s (%s)'):format(host.label, notes)
  return vim.trim(('- %s: %s. %s %s'):format(agent, verdict.state, verdict.reason, verdict.cure))
end

function M.why(server, name)
  local why = server:ask('skillsight/why', { name = name or pick_skill(server).key })
  local parts = { '# ' .. why.name, unpack(why.problems) }
  for _, copy in ipairs(why.copies) do
    vim.list_extend(parts, {
      ('## %s · %s'):format(copy.key, copy.state),
      vim.trim(copy.reason .. ' ' .. copy.cure),
      vim.iter(copy.verdicts):map(describe_verdict):join('\n'),
    })
  end
  buffers.report('why/' .. why.name, table.concat(parts, '\n\n'), 'markdown')
end

function M.mode(server, mode)
  if not mode then
    local known = server:ask('skillsight/modes')
    mode = dialogs.pick('Modes', known.modes, function(each)
      return dialogs.line(each.id, each.id == known.mode and 'current', each.summary)
    end).id
  end
  vim.notify(('The mode is %s.'):format(server:ask('skillsight.setMode', { mode = mode }).mode))
end

function M.sync(server)
  local synced = server:ask('skillsight.catalogSync')
  if not synced.failure then -- Every failed sync is reported when its notification comes.
    vim.notify(synced.status)
  end
  for _, problem in ipairs(synced.problems) do
    vim.notify(problem.item .. ': ' .. problem.message, vim.log.levels.WARN)
  end
end

function M.reload(server)
  vim.notify(('Read %d skills.'):format(server:ask('skillsight.reload').skills))
end

return M
