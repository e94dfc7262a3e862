-- The subcommands for skills, modes and the catalog.

local dialogs = require('skillsight.dialogs')
local files = require('skillsight.files')
local pages = require('skillsight.pages')
local task = require('skillsight.task')

local M = {}

local function pick_skill(server)
  local listed = server:ask('skillsight/skills')
  for _, problem in ipairs(listed.problems) do
    task.say(problem, vim.log.levels.WARN)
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

function M.why(server, name)
  local why = server:ask('skillsight/why', { name = name or pick_skill(server).key })
  pages.show(server, 'why', why.name, 'belowright')
end

function M.status(server, host)
  pages.show(server, 'overview', nil, 'tab').host = host
end

function M.mode(server, mode)
  if not mode then
    local known = server:ask('skillsight/modes')
    mode = dialogs.pick('Modes', known.modes, function(choice)
      return dialogs.line(choice.id, choice.id == known.mode and 'current', choice.summary)
    end).id
  end
  task.say(('The mode is %s.'):format(server:ask('skillsight.setMode', { mode = mode }).mode))
end

function M.sync(server)
  local synced = server:ask('skillsight.catalogSync')
  if not synced.failure then -- Every failed sync is reported when its notification comes.
    task.say(synced.summary)
  end
  for _, problem in ipairs(synced.problems) do
    task.say(problem.item .. ': ' .. problem.message, vim.log.levels.WARN)
  end
end

function M.reload(server)
  task.say(('Read %d skills.'):format(server:ask('skillsight.reload').skills))
end

return M
