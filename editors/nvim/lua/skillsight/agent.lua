-- Choosing the agent that carries out runs, and trusting the project.

local dialogs = require('skillsight.dialogs')
local files = require('skillsight.files')
local task = require('skillsight.task')

local M = {}

local SETTINGS = { label = 'Open the settings', program = 'to name a program or an endpoint' }

function M.settings(server)
  files.open(server:ask('skillsight.chooseAgent').settingsUri)
end

local function choose(server, known, preset)
  local prompt = known.agent and 'Runs use ' .. known.agent or 'No agent is configured'
  preset = preset
    or dialogs.pick(prompt, vim.list_extend(known.found, { SETTINGS }), function(found)
      return dialogs.line(found.label, found.program)
    end).preset
  if not preset then
    M.settings(server)
    return task.await(function() end) -- No run can follow yet, so the task ends here.
  end
  server:ask('skillsight.chooseAgent', { preset = preset })
  task.say(('Runs now use %s.'):format(preset))
end

function M.choose(server, preset)
  choose(server, server:ask('skillsight/agent'), preset)
end

--- To be called before the user is asked for anything else.
function M.ensure(server, target)
  local known = server:ask('skillsight/agent', { target = target })
  if known.mustChoose then
    choose(server, known)
  end
end

function M.trust(server)
  local question = 'Trust this project, so that its skills can run and your agent can start in it?'
  dialogs.confirm(question, { 'Trust this project' })
  server:ask('skillsight.trust')
  task.say('The project is trusted.')
end

return M
