-- Edits the open file as a user would, and writes down each state of its diagnostics.
local seen = {}

local function marked()
  local words = {}
  for _, found in ipairs(vim.diagnostic.get(0)) do
    local line = vim.api.nvim_buf_get_lines(0, found.lnum, found.lnum + 1, true)[1]
    table.insert(words, line:sub(found.col + 1, found.end_col))
  end
  return words
end

local function step(count, action)
  action()
  local reached = vim.wait(60000, function() return #marked() == count end, 20)
  assert(reached, "Marked " .. vim.inspect(marked()) .. " after " .. vim.inspect(seen))
  table.insert(seen, table.concat(marked(), " "))
end

local function choose(word, title)
  return function()
    vim.fn.search(word)
    vim.ui.select = function(items, options, chosen)
      for _, item in ipairs(items) do
        if vim.startswith(options.format_item(item), title) then return chosen(item) end
      end
    end
    vim.lsp.buf.code_action()
  end
end

local done, fault = pcall(function()
  step(3, function() end)
  step(4, function() vim.cmd("normal! Go🚀 It is definately open.") end)
  step(3, choose("watre", 'Change "watre" to "water"'))
  step(2, choose("resturant", "Add to"))
  step(0, choose("Teh", "Fix all"))
  vim.cmd("silent write")
  io.stdout:write(table.concat(seen, "\n") .. "\n")
end)
if not done then io.stderr:write(fault) end
vim.cmd(done and "qall!" or "cquit")
