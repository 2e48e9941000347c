-- A user's journey in the sample project, through Neovim's own LSP commands. arg[1] is the set-up, and arg[2] the page on formatting.
dofile(arg[1])

local function await(what, reached)
  assert(vim.wait(60000, reached, 10), 'never saw ' .. what)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), '\n')
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, 'no ' .. pattern)
end

local function await_window(wanted)
  await(wanted, function()
    return vim.iter(vim.api.nvim_list_wins()):any(function(window)
      return text(vim.api.nvim_win_get_buf(window)):find(wanted, 1, true) ~= nil
    end)
  end)
end

local messages = ''
vim.lsp.handlers['window/showMessage'] = function(_, params) messages = messages .. params.message .. '\n' end

local model = 'models/marts/member_activity.sql'
local function click(title)
  vim.cmd.edit({ model, bang = false })
  vim.fn.cursor(1, 1)
  await('the lens ' .. title, function()
    local lenses = vim.lsp.codelens.get({ bufnr = 0 })
    return vim.iter(lenses):any(function(each) return each.lens.command.title == title end)
  end)
  vim.ui.select = function(items, options, choose)
    choose(vim.iter(items):find(function(item) return vim.startswith(options.format_item(item), title) end))
  end
  vim.lsp.codelens.run()
end

vim.cmd.edit(model)
await('the server', function() return #vim.lsp.get_clients({ bufnr = 0, name = 'runnel' }) == 1 end)

-- A typo gets a squiggle, and its quick fix mends it.
go_to('full_name')
vim.cmd('normal! x')
await('a diagnostic', function() return #vim.diagnostic.get(0) > 0 end)
local found = vim.diagnostic.get(0)[1]
assert(found.code == 'unknown-column' and found.message:find("Did you mean 'full_name'?", 1, true), vim.inspect(found))
vim.fn.cursor(found.lnum + 1, found.col + 1)
vim.lsp.buf.code_action({ apply = true, context = { only = { 'quickfix' } } })
await('the fix', function() return #vim.diagnostic.get(0) == 0 and text():find('members.full_name', 1, true) end)
vim.cmd.write()

-- Saving formats the file, with the set-up that the manual gives.
vim.cmd.edit('models/shouted.sql')
await('the server', function() return #vim.lsp.get_clients({ bufnr = 0, name = 'runnel' }) == 1 end)
local format_on_save = table.concat(vim.fn.readfile(arg[2]), '\n'):match('```lua\n(.-)```')
assert(loadstring(format_on_save))()
vim.api.nvim_buf_set_lines(0, 0, -1, false, { 'SELECT 1 AS ID,', "  'é' AS MARK" })
vim.cmd.write()
assert(vim.deep_equal(vim.fn.readfile('models/shouted.sql'), { "select 1 as id, 'é' as mark" }), text())
vim.api.nvim_clear_autocmds({ event = 'BufWritePre', pattern = '*.sql' })
vim.cmd.edit(model)

go_to('0) as \\zstotal_fines')
vim.lsp.buf.hover()
await_window('raw_loans.fine_cents')
vim.cmd.fclose()

click('Build with upstream')
await('the build', function() return messages:find('ERROR=0', 1, true) end)
click('Preview')
await_window('total_fines │')
click('Compiled SQL')
await_window('"stg_members"')
click('Lineage')
await_window('Downstream')

vim.cmd.edit(model)
go_to('stg_members')
vim.lsp.buf.definition()
await('the definition', function() return vim.fn.expand('%:t') == 'stg_members.sql' end)

-- A rename moves the file and edits the others.
vim.cmd.edit(model)
go_to('stg_members')
vim.lsp.buf.rename('stg_people')
await('the rename', function() return text():find("ref('stg_people')", 1, true) and vim.uv.fs_stat('models/staging/stg_people.sql') end)
vim.cmd.wall()

-- A build that a test stops offers the rows, which open as a document.
vim.cmd.edit(model)
vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split('select m.* from (\n' .. text() .. '\n) as m, range(2)', '\n'))
vim.cmd.write()
vim.lsp.handlers['window/showMessageRequest'] = function(_, params) return params.actions[1] end
click('Build this model')
await_window('n_records')
vim.cmd.edit(model)

-- Neovim tells the server nothing of the disk, yet a file that is deleted there shows.
os.remove('models/marts/loans.sql')
await('the deleted model', function()
  return vim.iter(vim.diagnostic.get(0)):any(function(each) return each.code == 'unknown-ref' and each.message:find("'loans'") end)
end)

local client = vim.lsp.get_clients({ name = 'runnel' })[1]
client:stop()
await('the exit', function() return vim.lsp.get_client_by_id(client.id) == nil end)
